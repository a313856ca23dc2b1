export type FileAct = 'edit' | 'create' | 'delete' | 'read' | 'stage';

/** Patterns of paths. With no `paths` it is every file of the project. */
export interface FileScope {
  paths: string[];
  except: string[];
}

/** What a rule forbids, in terms that a tool fact can be held against. Its texts are compared, and never run. */
export type Check =
  | ({ kind: 'files'; acts: FileAct[] } & FileScope)
  | {
      kind: 'command';
      /** The program, or empty for any, then its sub-commands and options. */
      words: string[];
      /** The program that the rule wants in its place. */
      replacement?: string;
      /** The rule only names the replacement, so it is broken only by doing that one's job. */
      isImplied?: boolean;
      isOnlyOrigin?: boolean;
    }
  | { kind: 'branch'; act: 'commit' | 'push'; branches: string[]; isOnlyOrigin?: boolean }
  | { kind: 'tool'; name: string }
  | { kind: 'dependency' }
  | ({ kind: 'text'; text: string; isInCommit: boolean } & FileScope)
  | { kind: 'order'; first: string[]; later: string[] };

// These stand for what a rule names by its kind. No thing that it quotes can have a line break.
export const ANY_TESTS = '\ntests';
export const ANY_LINT = '\nlint';
export const ANY_COMMENT = '\ncomment';
export const ANY_EMOJI = '\nemoji';
export const THE_WEB = '\nweb';
export const SUB_AGENTS = '\nsub-agents';

export const TEST_PATHS = [
  'test',
  'tests',
  '__tests__',
  'spec',
  'e2e',
  '*.test.*',
  '*.spec.*',
  '*_test.*',
  'test_*.*',
];
export const LOCK_FILES = ['*.lock', '*-lock.json', '*-lock.yaml', 'bun.lockb', 'go.sum'];
export const PROSE_FILES = ['*.md', '*.mdx', '*.txt', '*.rst'];
