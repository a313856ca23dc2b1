import type { ReaderHost } from '../../core/formats/reader/format';

/** A guess, far above any response. Without a limit, a few compressed bytes could fill the memory. */
const MOST_UNPACKED_BYTES = 64 * 2 ** 20;

export const readerHost: ReaderHost = {
  unpack(chunks, encoding, compression) {
    const bytes = Buffer.concat(chunks.map((chunk) => Buffer.from(chunk, encoding)));
    const { brotliDecompressSync, unzipSync } = process.getBuiltinModule('node:zlib');
    const decompress = compression === 'br' ? brotliDecompressSync : unzipSync;
    try {
      return decompress(bytes, { maxOutputLength: MOST_UNPACKED_BYTES }).toString();
    } catch {
      // Browsers save a body after they have decompressed it, and keep the header all the same.
      return bytes.toString();
    }
  },
};
