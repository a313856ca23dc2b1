import { join, normalize } from 'pathe';
import { asObject } from '../basics/json';
import type { Agent, AgentPlace } from './agent';
import { asTokens, type ModelUse } from './limits';

// From runs of Codex 0.177.4, as of 2027-01-04.

/** By model, as `codex debug models` lists them. */
const WINDOWS = [
  { names: /^gpt-(6\.[12]-sol|6\.1-terra)/, tokens: 500_000 },
  { names: /^gpt-(5\.[56]|6-|6\.[23]-astra)/, tokens: 272_000 },
];
/** The part of a window that Codex lets a request fill, and the size that a rollout records. */
const USABLE_PERCENT = 95;
/** Of the whole window. A setting can only lower it. */
const COMPACTS_AT_PERCENT = 90;

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  formatIds: ['codex'],
  settingsFiles: (place) => [
    join(userFolderOf(place), 'config.toml'),
    ...place.folders.map((folder) => join(folder, '.codex/config.toml')),
  ],
  trustsProject: ({ projects }, { folders }) =>
    Object.entries(asObject(projects)).some(
      ([path, project]) => asObject(project).trust_level === 'trusted' && folders.includes(normalize(path)),
    ),
  limits: {
    pickSettings: (values) => ({
      windowTokens: asTokens(values.model_context_window),
      compactsAtTokens: asTokens(values.model_auto_compact_token_limit),
    }),
    windowTokens,
    compactsAtTokens,
  },
  tools: {
    effects: {
      read: 'view_image',
      fetch: 'web_search read_mcp_resource',
      edit: 'apply_patch',
      run: 'exec exec_command shell shell_command local_shell',
      delegate: 'spawn_agent',
      plan: 'update_plan',
      wait: 'wait wait_agent write_stdin',
    },
    questions: 'request_user_input',
    arguments: {
      patch: 'input',
      command: 'cmd command',
      folder: 'workdir',
      steps: 'plan',
      name: 'agent_type',
    },
    outcomes: {
      refused: /[^]{0,200}(?:exec command|patch) rejected by user/,
      cancelled: /aborted(?: by user|$)/,
    },
    envelope: /(?:Command|Chunk ID|Exit code|Wall time): [^]{0,4000}?\nOutput:\n/,
  },
  subAgentMark: /"source":\s*\{\s*"subagent"/,
  titleMark: /"thread_name"/,
  folderMark: /<cwd>([^<"]+)<\/cwd>/,
};

/** Where it keeps the user's own files. */
export function userFolderOf({ home, env }: Pick<AgentPlace, 'home' | 'env'>): string {
  return normalize(env.CODEX_HOME || join(home, '.codex'));
}

function windowTokens({ model, settings }: ModelUse): number | null {
  const tokens = settings.windowTokens ?? WINDOWS.find(({ names }) => names.test(model.name))?.tokens;
  return tokens ? Math.floor((tokens * USABLE_PERCENT) / 100) : null;
}

function compactsAtTokens({ settings }: ModelUse, usableTokens: number): number {
  const wholeTokens = (usableTokens * 100) / USABLE_PERCENT;
  return Math.min((wholeTokens * COMPACTS_AT_PERCENT) / 100, settings.compactsAtTokens ?? Infinity);
}
