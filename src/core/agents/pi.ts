import { join } from 'pathe';
import { asObject } from '../basics/json';
import type { Agent } from './agent';
import { asTokens } from './limits';

// From docs/settings.md in @earendil-works/pi-coding-agent 0.74.2, as of 2027-01-04.

/** The default of `compaction.reserveTokens`. */
const RESERVE_TOKENS = 16_384;
/** What @earendil-works/pi-ai 1.11.0 lists from GPT-5.6 on: the size above which prices rise. */
const GPT_WINDOW_TOKENS = 272_000;

export const pi: Agent = {
  id: 'pi',
  name: 'pi',
  formatIds: ['pi'],
  settingsFiles: ({ home, env, folders }) => [
    join(env.PI_CODING_AGENT_DIR || join(home, '.pi/agent'), 'settings.json'),
    ...folders.map((folder) => join(folder, '.pi/settings.json')),
  ],
  limits: {
    pickSettings({ compaction }) {
      const { enabled, reserveTokens } = asObject(compaction);
      return { isCompactionOff: enabled === false, reserveTokens: asTokens(reserveTokens) };
    },
    windowTokens: ({ model }, apiTokens) => (model.gptVersion >= 5.6 ? GPT_WINDOW_TOKENS : apiTokens),
    compactsAtTokens: ({ settings }, windowTokens) =>
      windowTokens - (settings.reserveTokens ?? RESERVE_TOKENS),
  },
  titleMark: /"session_info"/,
  tools: { effects: { search: 'find' }, arguments: { before: 'oldText', after: 'newText' } },
};
