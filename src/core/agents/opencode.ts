import { join } from 'pathe';
import { asCount, asObject } from '../basics/json';
import { traitsOf, type ModelTraits } from '../providers/models';
import type { Agent, AgentPlace } from './agent';
import { asTokens, type ModelUse } from './limits';

// From OpenCode 1.19.5 and `Config` in @opencode-ai/sdk 1.19.6, as of 2027-01-04.

/** The default of `compaction.reserved`, which counts only for a model with a limit on input. */
export const RESERVE_TOKENS = 20_000;
/** From GPT-5 on, input is limited to the window less this much output. */
const GPT_OUTPUT_TOKENS = 128_000;
/** For other models it leaves room for its longest reply. Claude from 4 on and Gemini allow one this long. */
export const MOST_OUTPUT_TOKENS = 32_000;

export const openCode: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  formatIds: ['opencode'],
  settingsFiles: (place) =>
    [
      userFolderOf(place),
      ...place.folders,
      ...place.folders.map((folder) => join(folder, '.opencode')),
    ].flatMap((folder) => ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name))),
  limits: {
    pickSettings({ compaction, provider }) {
      const { auto, reserved } = asObject(compaction);
      return {
        isCompactionOff: auto === false,
        reserveTokens: asTokens(reserved),
        compactWindows: inputLimitsIn(provider),
      };
    },
    compactsAtTokens,
  },
  tools: {
    effects: { search: 'list', fetch: 'codesearch' },
    arguments: { patch: 'patchText' },
    outcomes: {
      refused: /(?:Error: )?The user (?:rejected permission|has specified a rule which prevents)/,
      cancelled: /Tool execution aborted/,
    },
  },
};

/** Where it keeps the user's own files. */
export function userFolderOf({ home, env }: Pick<AgentPlace, 'home' | 'env'>): string {
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode');
}

function compactsAtTokens({ model, settings }: ModelUse, windowTokens: number): number | null {
  const inputTokens =
    settings.compactWindows?.[model.name] || (hasInputLimit(model) && windowTokens - GPT_OUTPUT_TOKENS);
  if (inputTokens) return inputTokens - (settings.reserveTokens ?? RESERVE_TOKENS);
  return allowsLongReply(model) ? windowTokens - MOST_OUTPUT_TOKENS : null;
}

export function allowsLongReply(model: ModelTraits): boolean {
  return model.provider === 'google' || (model.version ?? 0) >= 4 || hasInputLimit(model);
}

function hasInputLimit({ name, gptVersion }: ModelTraits): boolean {
  return name.startsWith('gpt-') && gptVersion >= 5;
}

/** By model: the limits on input that the settings state. */
function inputLimitsIn(providers: unknown): Record<string, number> {
  const models = Object.values(asObject(providers)).flatMap((provider) =>
    Object.entries(asObject(asObject(provider).models)),
  );
  return Object.fromEntries(
    models.map(([id, model]) => [traitsOf(id).name, asCount(asObject(asObject(model).limit).input)]),
  );
}
