import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { dirname, join } from 'pathe';
import writeFileAtomic from 'write-file-atomic';
import { refuse } from '../../core/basics/input-error';
import type { AppliedChange, FileChange, SettingsPlan } from '../../core/views/apply';
import { explainWriteError } from '../file-errors';
import { projectRootOf } from '../settings/agent-settings';
import { dataFolder, newRecordFile, RECORD_VERSION, recordsOf, type AppliedRecord } from './history';
import { hookFile } from './plan';
import { readExactly, reversed, writeChanges } from './settings-disk';

/** The files as they were are stored first, so that no crash leaves a change that cannot be undone. */
export function applyPlan({ agent, adjustment, folder, title, files }: SettingsPlan): void {
  if (adjustment.restate) inDataFolder(copyHookProgram);
  if (files.length === 0) return;
  const record: AppliedRecord = {
    version: RECORD_VERSION,
    timeMs: Date.now(),
    agent,
    adjustment,
    folder,
    title,
    files,
  };
  const recordFile = inDataFolder(() => {
    const file = newRecordFile(record.timeMs);
    writeFileAtomic.sync(file, JSON.stringify(record), { mode: 0o600 });
    return file;
  });
  try {
    writeChanges(files);
  } catch (error) {
    rmSync(recordFile);
    throw error;
  }
}

function copyHookProgram(): void {
  mkdirSync(dataFolder(), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(hookFile(), readFileSync(join(dirname(fileURLToPath(import.meta.url)), 'restate.js')));
}

function inDataFolder<Result>(write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw explainWriteError(error, dataFolder());
  }
}

/** Takes back the project's last change, of one agent or of any. */
export function undoLast(folder: string, agent?: string): AppliedChange & { files: FileChange[] } {
  const root = projectRootOf(folder);
  const last = recordsOf(root).findLast(({ record }) => agent === undefined || record.agent === agent);
  if (!last) refuse(`${root}: nothing was applied in this project, so there is nothing to undo.`);
  const { record } = last;
  // A file may already be as it was: the user took the change out by hand, or a crash kept it from being written.
  const files = record.files.filter(({ file, before }) => readExactly(file) !== before).map(reversed);
  const edited = files.find(({ file, before }) => readExactly(file) !== before);
  if (edited)
    refuse(
      `${edited.file}: it was edited after "${record.title}" was applied. Undoing would lose that edit, so it was left alone. ` +
        `Take the change out by hand, and then delete ${last.file}, which holds the file as it was before and after.`,
    );
  writeChanges(files);
  rmSync(last.file);
  const { adjustment, title, timeMs } = record;
  return { agent: record.agent, adjustment, title, timeMs, files };
}
