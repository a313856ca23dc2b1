import { join } from 'pathe';
import type { Agent } from './agent';

// From the help and the bundled SDK types of Copilot CLI 1.0.102, as of 2027-01-04.

export const copilotCli: Agent = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  formatIds: ['copilot-cli'],
  settingsFiles: ({ home, env }) => [join(env.COPILOT_HOME || join(home, '.copilot'), 'settings.json')],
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
