import type { CostNode, RuleItem, SetupRow, ProfileItem, UnreadRun, WorkspaceProfile } from './profile';

// The profile as the editor and an exported page show it.

export interface ProfileChoice {
  scope: 'workspace' | 'all' | 'named';
  /** The files and folders of the scope `named`. */
  paths: string[];
  /** Up to today. Null for all time. */
  days: number | null;
}

/** A rule as its file now has it, and how the runs fared with it. */
export interface FileRule {
  path: string;
  /** The whole of its first line, by which it is found again after an edit. */
  lineText: string;
  subject: RuleItem;
  keptRuns: number;
  brokenRuns: number;
}

export interface ProfileView {
  /** With a shortened tree, and only the dearest runs. */
  profile: WorkspaceProfile;
  /** Empty in an export without text. */
  rules: FileRule[];
  doneFiles: number;
  fileCount: number;
  unread: UnreadRun[];
  /** Where no run was found, the folders that were searched. */
  searched: string[];
}

/** The period that lenses speak of. Claude Code and Gemini CLI keep their runs for as long. */
export const LENS_DAYS = 30;

/** What the lenses of a workspace show. Paths are full, with forward slashes. */
export interface LensFacts {
  setup: (SetupRow & { path: string })[];
  rules: FileRule[];
  /** The few files that cost most to have read. */
  files: (Pick<CostNode, 'runs' | 'tokens' | 'costUsd'> & { path: string; subject: ProfileItem })[];
}
