import { join } from 'pathe';
import type { Agent } from './agent';

// From runs of Codex 0.177.4, as of 2027-01-04.

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  formatIds: ['codex'],
  settingsFiles: ({ home, env, folders }) => [
    join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    ...folders.map((folder) => join(folder, '.codex/config.toml')),
  ],
};
