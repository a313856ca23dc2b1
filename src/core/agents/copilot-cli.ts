import { join, normalize } from 'pathe';
import type { Agent, AgentPlace } from './agent';

// From the help and the bundled SDK types of Copilot CLI 1.0.102, as of 2027-01-04.

/** Where it begins to compact in the background. Only a variable changes this, and no file. */
const COMPACTS_AT_SHARE = 0.8;

export const copilotCli: Agent = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  formatIds: ['copilot-cli'],
  settingsFiles: (place) => [join(userFolderOf(place), 'settings.json')],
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

/** Where it keeps the user's own files. */
export function userFolderOf({ home, env }: Pick<AgentPlace, 'home' | 'env'>): string {
  return normalize(env.COPILOT_HOME || join(home, '.copilot'));
}
