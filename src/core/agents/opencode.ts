import { join } from 'pathe';
import type { Agent } from './agent';

// From OpenCode 1.19.5 and `Config` in @opencode-ai/sdk 1.19.6, as of 2027-01-04.

export const openCode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  formatIds: ['opencode'],
  settingsFiles: ({ home, env, folders }) =>
    [join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'), ...folders].flatMap((folder) =>
      ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name)),
    ),
  tools: {
    effects: { search: 'list', fetch: 'codesearch' },
    arguments: { patch: 'patchText' },
    outcomes: {
      refused: /(?:Error: )?The user (?:rejected permission|has specified a rule which prevents)/,
      cancelled: /Tool execution aborted/,
    },
  },
};
