import { closeSync, openSync, readdirSync, readFileSync, readSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { AGENTS } from '../../core/agents';
import { attempt } from '../attempt';
import { plainPath } from '../read/file-bytes';
import { databaseOf, sessionLines } from '../read/opencode-database';
import { unpack } from '../read/unpack';

// Discovery makes thousands of tiny reads, which take several times as long when they are asynchronous.
// Agents create and delete files meanwhile, so whatever cannot be read counts as absent.

const SKIPPED_FOLDERS = new Set([
  'node_modules',
  '.git',
  ...AGENTS.map((agent) => agent.subAgentFiles?.folder),
]);
const decoder = new TextDecoder();

export function readText(file: string): string {
  return attempt(() => decoder.decode(readFileSync(file))) ?? '';
}

/** The text of a run's file, as bytes. */
export interface Content {
  file: string;
  sizeBytes: number;
  read(byteOffset: number, byteLength: number): Buffer;
}

/** A compressed file, such as an old Codex rollout, is unpacked whole, as is a session in a database. Any other is read by range. */
export function contentOf({ file, sizeBytes }: Pick<Content, 'file' | 'sizeBytes'>): Content {
  const isSession = databaseOf(file) !== undefined;
  if (plainPath(file) === file && !isSession)
    return { file, sizeBytes, read: (offset, length) => readBytes(file, offset, length) };
  const bytes =
    attempt(() =>
      isSession ? sessionLines(file, { withSubAgents: false }) : unpack(readFileSync(file), file),
    ) ?? Buffer.alloc(0);
  return { file, sizeBytes: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

export function readBytes(file: string, byteOffset: number, byteLength: number): Buffer {
  const buffer = Buffer.allocUnsafe(byteLength);
  const length = attempt(() => {
    const descriptor = openSync(file, 'r');
    try {
      return readSync(descriptor, buffer, 0, byteLength, byteOffset);
    } finally {
      closeSync(descriptor);
    }
  });
  return buffer.subarray(0, length ?? 0);
}

/** One search of the disk. It remembers where it looked, since that is where a new run would appear. */
export class Search {
  /** Folders that were listed, and those that were missing. */
  readonly visited = new Set<string>();

  folders(folder: string): string[] {
    return this.entries(folder).flatMap((entry) => (entry.isFile() ? [] : join(folder, entry.name)));
  }

  /** `depth` counts the levels of sub-folders to enter. */
  files(folder: string, name: RegExp, depth = 0): string[] {
    return this.entries(folder).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) return name.test(entry.name) ? path : [];
      return depth > 0 && !SKIPPED_FOLDERS.has(entry.name) ? this.files(path, name, depth - 1) : [];
    });
  }

  private entries(folder: string): Dirent[] {
    this.visited.add(folder);
    return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  }
}
