import { join } from 'pathe';
import type { Agent } from './agent';

// From docs/reference/configuration.md in @google/gemini-cli-core 0.61.0, as of 2027-01-04.

export const geminiCli: Agent = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  formatIds: ['gemini-cli'],
  settingsFiles: ({ home, env, folders }) =>
    [env.GEMINI_CLI_HOME || home, ...folders].map((folder) => join(folder, '.gemini/settings.json')),
};
