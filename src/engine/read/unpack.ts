import type { ZlibOptions } from 'node:zlib';
import { InputError } from '../../core/basics/input-error';

/** Text is read back by its offset, so what is compressed or piped is held whole. A guess at what memory can spare. */
export const MOST_HELD_BYTES = 2 ** 30;
export const MOST_HELD_WORDS = 'the limit of 1 GB for a trace that is compressed, piped or in UTF-16';
/** As many as the longest signature, which is SQLite's. */
export const SIGNATURE_BYTES = 16;

interface Packing {
  name: string;
  /** The first bytes, in hexadecimal. */
  signature: RegExp;
  /** Absent for what is only named. */
  unpack?: (bytes: Buffer, file: string) => Buffer;
}

const PACKINGS: Packing[] = [
  { name: 'gzip', signature: /^1f8b/, unpack: gunzip },
  { name: 'zstd', signature: /^28b52ffd|^5.2a4d18/, unpack: unzstd },
  { name: 'UTF-32', signature: /^fffe0000|^0000feff/ },
  // A byte order mark, or else an opening bracket.
  { name: 'UTF-16', signature: /^fffe|^[57]b00(?!0000)/, unpack: (bytes) => toUtf8(bytes, 'utf-16le') },
  { name: 'UTF-16', signature: /^feff|^00[57]b/, unpack: (bytes) => toUtf8(bytes, 'utf-16be') },
  { name: 'zip', signature: /^504b0304/ },
  { name: 'xz', signature: /^fd377a585a00/ },
  { name: 'bzip2', signature: /^425a683.3141/ },
];

export function isPacked(head: Buffer): boolean {
  return packingOf(head) !== undefined;
}

/** The bytes as UTF-8 text. Compressed text may be UTF-16, so two layers come off. */
export function unpack(bytes: Buffer, file: string): Buffer {
  return unpackOnce(unpackOnce(bytes, file), file);
}

export function tooLargeToHold(file: string): InputError {
  return new InputError(`${file}: it is larger than ${MOST_HELD_WORDS}. Save it as plain UTF-8 first.`);
}

function packingOf(bytes: Buffer): Packing | undefined {
  const head = bytes.toString('hex', 0, SIGNATURE_BYTES);
  return PACKINGS.find(({ signature }) => signature.test(head));
}

function unpackOnce(bytes: Buffer, file: string): Buffer {
  const packing = packingOf(bytes);
  if (!packing) return bytes;
  if (!packing.unpack)
    throw new InputError(`${file}: ${packing.name} is not read. Save it as plain UTF-8 first.`);
  try {
    return packing.unpack(bytes, file);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (error instanceof RangeError) throw tooLargeToHold(file);
    throw new InputError(`${file}: its ${packing.name} data is damaged or cut off.`);
  }
}

function gunzip(bytes: Buffer): Buffer {
  return process.getBuiltinModule('node:zlib').gunzipSync(bytes, { maxOutputLength: MOST_HELD_BYTES });
}

interface Zstd {
  zstdDecompressSync?: (
    bytes: Buffer,
    options: ZlibOptions,
  ) => { buffer: Buffer; engine: { bytesWritten: number } };
}

/** Node stops at the end of a frame, and a file that was appended to has many. */
function unzstd(bytes: Buffer, file: string): Buffer {
  const { zstdDecompressSync } = process.getBuiltinModule('node:zlib') as Zstd;
  if (!zstdDecompressSync)
    throw new InputError(`${file}: zstd is read from Node.js 22.15 on. Unpack it first, with zstd -d.`);
  const frames: Buffer[] = [];
  // Node does not report a frame that is cut off. A spare byte shows it: only such a frame consumes that byte.
  const padded = Buffer.concat([bytes, Buffer.alloc(1)]);
  for (let offset = 0, roomBytes = MOST_HELD_BYTES; offset < bytes.length;) {
    const { buffer, engine } = zstdDecompressSync(padded.subarray(offset), {
      info: true,
      maxOutputLength: roomBytes,
    });
    frames.push(buffer);
    offset += engine.bytesWritten || padded.length;
    if (offset > bytes.length) throw new Error('Cut off.');
    roomBytes -= buffer.length;
  }
  return Buffer.concat(frames);
}

function toUtf8(bytes: Buffer, encoding: string): Buffer {
  return Buffer.from(new TextDecoder(encoding).decode(bytes));
}
