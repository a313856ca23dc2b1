import { existsSync, fstatSync, readSync, statSync } from 'node:fs';
import { constants, open, type FileHandle } from 'node:fs/promises';
import { InputError } from '../../core/basics/input-error';
import { attempt } from '../attempt';
import { databaseOf, sessionLines } from './opencode-database';
import { isDatabase, LOG_SUFFIX } from './sqlite/pages';
import { readStandardInput, STANDARD_INPUT } from './standard-input';
import { isPacked, MOST_HELD_BYTES, SIGNATURE_BYTES, tooLargeToHold, unpack } from './unpack';

const PACKED_ENDINGS = ['.gz', '.zst'];

/** A file's content as UTF-8, wherever it comes from and however it is stored. */
export interface FileBytes {
  sizeBytes: number;
  /** Of the file on disk, when it was opened. */
  stored: { sizeBytes: number; modifiedMs: number; inode: number };
  /** It is held in memory, and its offsets are not those of a file on disk. */
  isHeld: boolean;
  read(byteOffset: number, byteLength: number): Promise<Buffer>;
  /** For a few bytes, which take less time to read than to wait for. */
  peek(byteOffset: number, byteLength: number): Buffer;
  close(): Promise<void>;
}

export async function withBytes<Result>(
  opening: Promise<FileBytes>,
  use: (bytes: FileBytes) => Result | Promise<Result>,
): Promise<Result> {
  const bytes = await opening;
  try {
    return await use(bytes);
  } finally {
    await bytes.close();
  }
}

export async function openBytes(file: string): Promise<FileBytes> {
  if (file === STANDARD_INPUT)
    return held(unpack(await readStandardInput(), file), { sizeBytes: 0, modifiedMs: 0, inode: 0 });
  // Opening a named pipe would otherwise wait for a writer, for ever.
  const handle = await open(storedPath(file), constants.O_RDONLY | constants.O_NONBLOCK);
  let bytes: FileBytes | undefined;
  try {
    return (bytes = await bytesOf(handle, file));
  } finally {
    if (!bytes || bytes.isHeld) await handle.close();
  }
}

/** Traces name their side files as they were written, and a folder may have been compressed since. */
export function storedPath(file: string): string {
  return (
    ['', ...PACKED_ENDINGS].map((ending) => file + ending).find((path) => existsSync(path)) ??
    databaseOf(file) ??
    file
  );
}

/** What shows that a file has changed. A database's latest writes are in a log beside it. */
export function storedStats(file: string): FileBytes['stored'] {
  // Each sub-agent's file is asked at each change, and nearly all are stored under their own name.
  const own = attempt(() => statSync(file, { throwIfNoEntry: false }));
  const path = own ? file : storedPath(file);
  const { size, mtimeMs, ino } = own ?? statSync(path);
  const log = path.endsWith('.db') ? statSync(path + LOG_SUFFIX, { throwIfNoEntry: false }) : undefined;
  return { sizeBytes: size + (log?.size ?? 0), modifiedMs: Math.max(mtimeMs, log?.mtimeMs ?? 0), inode: ino };
}

/** The name that a file had before it was compressed. */
export function plainPath(path: string): string {
  const ending = PACKED_ENDINGS.find((known) => path.endsWith(known));
  return ending ? path.slice(0, -ending.length) : path;
}

async function bytesOf(handle: FileHandle, file: string): Promise<FileBytes> {
  const stats = fstatSync(handle.fd);
  if (!stats.isFile())
    throw new InputError(
      `${file}: this is not a regular file. Save it to one, or pipe it to ctxprof and name it as -.`,
    );
  const stored = { sizeBytes: stats.size, modifiedMs: stats.mtimeMs, inode: stats.ino };
  const bytes = onDisk(handle, stored);
  const head = bytes.peek(0, SIGNATURE_BYTES);
  if (isDatabase(head)) {
    const before = storedStats(file);
    return held(sessionLines(file), before);
  }
  if (!isPacked(head)) return bytes;
  if (stats.size > MOST_HELD_BYTES) throw tooLargeToHold(file);
  return held(unpack(await bytes.read(0, stats.size), file), stored);
}

function onDisk(handle: FileHandle, stored: FileBytes['stored']): FileBytes {
  return {
    sizeBytes: stored.sizeBytes,
    stored,
    isHeld: false,
    async read(byteOffset, byteLength) {
      const buffer = Buffer.allocUnsafe(byteLength);
      return buffer.subarray(0, (await handle.read(buffer, 0, byteLength, byteOffset)).bytesRead);
    },
    peek(byteOffset, byteLength) {
      const buffer = Buffer.alloc(byteLength);
      return buffer.subarray(0, readSync(handle.fd, buffer, 0, byteLength, byteOffset));
    },
    close: () => handle.close(),
  };
}

function held(content: Buffer, stored: FileBytes['stored']): FileBytes {
  const peek: FileBytes['peek'] = (byteOffset, byteLength) =>
    content.subarray(byteOffset, byteOffset + byteLength);
  return {
    sizeBytes: content.length,
    stored,
    isHeld: true,
    async read(byteOffset, byteLength) {
      // As a read from disk does, it lets a cancellation or another request in.
      await new Promise(setImmediate);
      return peek(byteOffset, byteLength);
    },
    peek,
    close: async () => {},
  };
}
