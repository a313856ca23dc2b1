import type { AgentAdjustment } from '../model/policy';

/** Null stands for a file that does not exist. */
export interface FileChange {
  file: string;
  before: string | null;
  after: string | null;
}

/** What would be written. It has no files where the settings already say it all. */
export interface SettingsPlan extends AgentAdjustment {
  /** The project's root. */
  folder: string;
  title: string;
  files: FileChange[];
  /** What the diff does not show, such as that a setting holds in every project. */
  notes: string[];
}

/** A plan that was written, and has not been undone. */
export interface AppliedChange extends AgentAdjustment {
  title: string;
  timeMs: number;
}
