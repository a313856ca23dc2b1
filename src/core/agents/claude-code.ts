import { join } from 'pathe';
import type { Agent } from './agent';

// From runs of Claude Code 2.1.358 and the types of its SDK, as of 2027-01-04.

/** Claude Code compacts this far below the window's size (its model-config page, 2026-08-22). */
export const COMPACTION_RESERVE_TOKENS = 33_000;

export const claudeCode: Agent = {
  id: 'claude-code',
  name: 'Claude Code',
  formatIds: ['claude-code', 'claude-stream-json'],
  settingsFiles: ({ home, env, folders }) => [
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    ...folders.flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)),
    ),
  ],
};
