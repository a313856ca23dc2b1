import { join } from 'pathe';
import type { Agent } from './agent';

// From the help and the bundled SDK types of Copilot CLI 1.0.102, as of 2027-01-04.

/** Where it begins to compact in the background. Only a variable changes this, and no file. */
const COMPACTS_AT_SHARE = 0.8;

export const copilotCli: Agent = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  formatIds: ['copilot-cli'],
  settingsFiles: ({ home, env }) => [join(env.COPILOT_HOME || join(home, '.copilot'), 'settings.json')],
  limits: {
    pickSettings: () => ({}),
    // GitHub's service sets each model's window, often far below the API's.
    windowTokens: () => null,
    compactsAtTokens: (_use, windowTokens) => windowTokens * COMPACTS_AT_SHARE,
  },
  titleMark: /"session\.title_changed"/,
  tools: {
    effects: {
      read: 'view',
      search: 'rg',
      edit: 'create',
      plan: 'update_todo',
      wait: 'read_bash read_shell',
    },
    arguments: {},
  },
};
