import { join } from 'pathe';
import type { Agent } from './agent';

// From docs/settings.md in @earendil-works/pi-coding-agent 0.74.2, as of 2027-01-04.

export const pi: Agent = {
  id: 'pi',
  name: 'pi',
  formatIds: ['pi'],
  settingsFiles: ({ home, env, folders }) => [
    join(env.PI_CODING_AGENT_DIR || join(home, '.pi/agent'), 'settings.json'),
    ...folders.map((folder) => join(folder, '.pi/settings.json')),
  ],
  titleMark: /"session_info"/,
  tools: { effects: { search: 'find' }, arguments: { before: 'oldText', after: 'newText' } },
};
