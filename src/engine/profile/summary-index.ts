import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { crc32 } from 'node:zlib';
import envPaths from 'env-paths';
import { AGENTS } from '../../core/agents';
import type { SummarizedRun } from '../../core/analysis/profile/run-summary';
import type { Settings } from '../../core/model/settings';
import { attempt } from '../attempt';
import { databaseOf } from '../read/opencode-database';
import { LOG_SUFFIX } from '../read/sqlite/pages';

// One entry is one file of three lines: a checksum of the rest, the files that it was made from, and the summaries.
// It needs no lock. An entry that two writers mixed, or that a kill cut short, fails its checksum and is made again.

/** What a file gave. With no runs, it holds no call or is no trace. */
export interface FileSummary {
  runs: SummarizedRun[];
  /** The file itself, and its side files. */
  files: string[];
}

/** Which summary of a file is meant. */
export interface EntryKey {
  file: string;
  /** For each of its runs, the keys of the calls that another run counts. */
  copied?: Record<number, number[]>;
}

interface Origin {
  version: string;
  key: string;
  /** Each path, with what would differ had it changed. */
  stamps: [path: string, stamp: string][];
}

const SIDE_FOLDERS = AGENTS.flatMap(({ subAgentFiles }) => subAgentFiles?.folder ?? []);

export function indexFolder(): string {
  return join(envPaths('context-profiler', { suffix: '' }).cache, 'runs');
}

/** Gives the number of entries that there were. */
export function clearIndex(): number {
  const count = entryNames().length;
  rmSync(indexFolder(), { recursive: true, force: true });
  return count;
}

/** Differs with all that a summary depends on besides its trace. The program's own bytes hold the price list. */
export function indexVersionOf({ models, instructions }: Settings): string {
  // Days are local. Asking for the zone's name would load 20 ms of tables.
  const zone = ['2027-01-01', '2027-07-01'].map((day) => new Date(day).getTimezoneOffset());
  return [readFileSync(fileURLToPath(import.meta.url)), JSON.stringify([models, instructions, zone])]
    .map((part) => crc32(part))
    .join();
}

export class SummaryIndex {
  private readonly folder = indexFolder();
  private readonly currentNames = new Set<string>();

  constructor(readonly version: string) {}

  read(key: EntryKey): FileSummary | undefined {
    const { name, text } = entryOf(key);
    this.currentNames.add(name);
    const entry = attempt(() => readEntry(join(this.folder, name)));
    if (entry?.origin.version !== this.version || entry.origin.key !== text || !isCurrent(entry.origin))
      return undefined;
    return JSON.parse(entry.body.toString()) as FileSummary;
  }

  /** Stores nothing for a trace that changed while it was read. An index that cannot be written is done without. */
  write(key: EntryKey, summary: FileSummary, readAtMs: number): void {
    const { dir, name: runName } = parse(key.file);
    // A sub-agent that is still at work adds a file before its parent records anything.
    const paths = [...summary.files, ...SIDE_FOLDERS.map((folder) => join(dir, runName, folder))];
    const stamps = paths.map((path): [string, string] => [path, stampOf(path)]);
    if (stamps[0]?.[1] === '' || stamps.some(([, stamp]) => parseFloat(stamp) >= readAtMs)) return;
    const { name, text } = entryOf(key);
    const content = `${JSON.stringify({ version: this.version, key: text, stamps } satisfies Origin)}\n${JSON.stringify(summary)}`;
    attempt(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.folder, name), `${crc32(content)}\n${content}`, { mode: 0o600 });
    });
  }

  /** Of the entries that were not asked for, removes those whose trace has changed or is gone. */
  sweep(): void {
    for (const name of entryNames().filter((own) => !this.currentNames.has(own))) {
      const path = join(this.folder, name);
      const entry = attempt(() => readEntry(path));
      if (!entry || !isCurrent(entry.origin)) attempt(() => rmSync(path));
    }
  }
}

function entryNames(): string[] {
  return attempt(() => readdirSync(indexFolder())) ?? [];
}

function entryOf({ file, copied }: EntryKey): { name: string; text: string } {
  const text = copied ? `${file} less ${crc32(JSON.stringify(copied))}` : file;
  // Two checksums, so that two of ten thousand files do not share a name.
  return { text, name: `${crc32(text).toString(16)}-${crc32(parse(file).base).toString(16)}.jsonl` };
}

function readEntry(path: string): { origin: Origin; body: Buffer } | undefined {
  const bytes = readFileSync(path);
  const content = bytes.subarray(bytes.indexOf('\n') + 1);
  if (parseInt(bytes.toString('latin1', 0, 16), 10) !== crc32(content)) return undefined;
  const end = content.indexOf('\n');
  return { origin: JSON.parse(content.toString('utf8', 0, end)) as Origin, body: content.subarray(end + 1) };
}

function isCurrent({ stamps }: Origin): boolean {
  return stamps.every(([path, stamp]) => stampOf(path) === stamp);
}

/** The time of the last change, unlike that of the last write, cannot be set back. Empty for what is missing. */
function stampOf(path: string): string {
  const database = databaseOf(path);
  if (database) return stampOf(database) + stampOf(database + LOG_SUFFIX);
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ctimeMs} ${stats.size}` : '';
}
