import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import envPaths from 'env-paths';
import { join, normalize } from 'pathe';
import { asObject } from '../../core/basics/json';
import type { AppliedChange, FileChange } from '../../core/views/apply';
import { attempt } from '../attempt';
import { projectRootOf } from '../settings/agent-settings';

// One file for each change that was applied, so that two programs that apply at once need no lock.

export const RECORD_VERSION = 1;

/** It holds whole settings files, and so may hold credentials. */
export interface AppliedRecord extends AppliedChange {
  version: number;
  /** The project's root. */
  folder: string;
  files: FileChange[];
}

/** Unlike the extension's folder and npm's cache, it stays where it is after an update. */
export function dataFolder(): string {
  return normalize(envPaths('context-profiler', { suffix: '' }).data);
}

const historyFolder = (): string => join(dataFolder(), 'applied');

/** In a folder that only the user can open. */
export function newRecordFile(timeMs: number): string {
  mkdirSync(historyFolder(), { recursive: true, mode: 0o700 });
  return join(historyFolder(), `${timeMs}-${randomUUID()}.json`);
}

/** Those of a project, the oldest first. */
export function recordsOf(folder: string): { file: string; record: AppliedRecord }[] {
  const names = attempt(() => readdirSync(historyFolder())) ?? [];
  return names
    .filter((name) => name.endsWith('.json'))
    .sort()
    .flatMap((name) => {
      const file = join(historyFolder(), name);
      const record = asObject(attempt(() => JSON.parse(readFileSync(file, 'utf8'))));
      const isOwn = record.version === RECORD_VERSION && record.folder === folder;
      return isOwn ? { file, record: record as unknown as AppliedRecord } : [];
    });
}

/** What stands applied in the project that holds a folder, without the files' texts. */
export function appliedIn(folder: string | undefined): AppliedChange[] {
  const records = folder === undefined ? [] : recordsOf(projectRootOf(folder));
  return records.map(({ record: { agent, adjustment, title, timeMs } }) => ({
    agent,
    adjustment,
    title,
    timeMs,
  }));
}
