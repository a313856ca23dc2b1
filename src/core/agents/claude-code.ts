import { join, normalize } from 'pathe';
import { asObject, asText, type JsonObject } from '../basics/json';
import type { LimitSettings } from '../model/limit-settings';
import { traitsOf, type ModelTraits } from '../providers/models';
import type { Agent, AgentPlace } from './agent';
import { asShare, asTokens, type ModelUse } from './limits';

// From runs of Claude Code 2.1.358 and the types of its SDK, as of 2027-01-04.

const SMALL_WINDOW_TOKENS = 200_000;
const LARGE_WINDOW_TOKENS = 1_000_000;
/** An earlier model has the large window only when it is chosen with `[1m]`. */
const FIRST_LARGE_VERSION = 4.7;
/** The auto-compact window of the later models. Any other model's is its whole window. */
const DEFAULT_COMPACT_WINDOW_TOKENS = 400_000;
/** A smaller auto-compact window is ignored. */
export const LEAST_COMPACT_WINDOW_TOKENS = 100_000;
/** It compacts this far below the auto-compact window. */
export const RESERVE_TOKENS = 33_000;
/** Public transcripts up to this version compact at 155k of 200k, and those from 2.1.29 on at 167k. */
const EARLY_RESERVE = { lastVersion: '2.1.17', tokens: 45_000 };
/** A percentage in the settings is of what this leaves of the window. */
const OUTPUT_RESERVE_TOKENS = 20_000;

/** Where an organisation puts its settings and instructions, on Linux, macOS and Windows. */
export const MANAGED_FOLDERS = [
  '/etc/claude-code',
  '/Library/Application Support/ClaudeCode',
  'C:/Program Files/ClaudeCode',
];
/** A longer name of a project's folder is cut here, and a hash is added. */
export const MOST_PROJECT_NAME_CHARS = 200;

export const claudeCode: Agent = {
  id: 'claude-code',
  name: 'Claude Code',
  formatIds: ['claude-code', 'claude-stream-json'],
  settingsFiles,
  limits: { pickSettings, windowTokens, compactsAtTokens },
  tools: {
    effects: {
      read: 'Read NotebookRead',
      search: 'Grep Glob LS',
      fetch: 'WebFetch WebSearch ReadMcpResourceTool',
      edit: 'Edit MultiEdit Write NotebookEdit',
      run: 'Bash PowerShell',
      delegate: 'Agent Task',
      skill: 'Skill',
      plan: 'TodoWrite TaskCreate TaskUpdate TaskList TaskGet EnterPlanMode ExitPlanMode',
      wait: 'BashOutput TaskOutput Monitor Sleep',
    },
    questions: 'AskUserQuestion ExitPlanMode',
    arguments: {
      file: 'file_path notebook_path',
      firstLine: 'offset',
      lineCount: 'limit',
      before: 'old_string',
      after: 'new_string new_source',
      content: 'content',
      edits: 'edits',
      command: 'command',
      steps: 'todos plan subject',
      name: 'skill subagent_type',
    },
    outcomes: {
      refused:
        /The user doesn't want to|User rejected|Claude requested permissions|Permission (?:to use|for this action).*denied|(?:This|Commands that) .*requires? (?:explicit )?approval|.* was blocked\. For security|PreToolUse:\S+ hook error/,
      cancelled:
        /Sibling tool call|Cancelled: parallel|(?:Exit code \d+\n)?\[Request interrupted|Interrupted by user/,
    },
    serverPrefix: /mcp__(.+?)(?:__|$)/,
    openStep: /"(?:pending|in_progress)"|\[(?:pending|in_progress)\]/,
  },
  subAgentFiles: { folder: 'subagents', prefix: 'agent-' },
  subAgentMark: /"isSidechain":\s*true/,
  titleMark: /"(?:aiTitle|customTitle)"/,
  folderMark: /"cwd":\s*"((?:[^"\\]|\\.)*)"/,
};

/** Where it keeps the user's own files. */
export function userFolderOf({ home, env }: Pick<AgentPlace, 'home' | 'env'>): string {
  return normalize(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
}

/** The shared settings count only in the start folder, and the local ones at the project's root too. */
function settingsFiles(place: AgentPlace): string[] {
  const [start, root] = [place.folders.slice(-1), place.folders.slice(0, 1)];
  return [
    join(userFolderOf(place), 'settings.json'),
    ...start.map((folder) => join(folder, '.claude/settings.json')),
    ...[...start, ...root].map((folder) => join(folder, '.claude/settings.local.json')),
    ...MANAGED_FOLDERS.map((folder) => `${folder}/managed-settings.json`),
  ];
}

/** The folder in `projects` that holds a project's runs and its memory. */
export function projectNameOf(folder: string): string {
  return folder.replace(/[^a-z\d]/gi, '-');
}

function pickSettings(values: JsonObject): LimitSettings {
  const env = asObject(values.env);
  const isSet = (name: string): boolean => /^(1|true|yes|on)$/i.test(asText(env[name]));
  const forced = asCompactWindow(env.CLAUDE_CODE_AUTO_COMPACT_WINDOW);
  return {
    isCompactionOff: values.autoCompactEnabled === false || isSet('DISABLE_AUTO_COMPACT'),
    isLargeWindowOff: isSet('CLAUDE_CODE_DISABLE_1M_CONTEXT'),
    windowTokens: asTokens(env.CLAUDE_CODE_MAX_CONTEXT_TOKENS),
    compactsAtShare: asShare(Number(asText(env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE)) / 100),
    compactWindows: forced ? { any: forced } : compactWindowsIn(values),
  };
}

function compactWindowsIn({ autoCompactWindow, modelSettings }: JsonObject): Record<string, number> {
  const windows: Record<string, number> = { any: asCompactWindow(autoCompactWindow) };
  for (const [name, own] of Object.entries(asObject(modelSettings))) {
    const model = traitsOf(name.includes('claude') ? name : `claude-${name}`);
    const value = asObject(own).autoCompactWindow;
    if (model.family && value !== undefined) windows[keyOf(model)] = asCompactWindow(value);
  }
  return windows;
}

function asCompactWindow(value: unknown): number {
  const tokens = asTokens(value) ?? 0;
  return tokens >= LEAST_COMPACT_WINDOW_TOKENS ? tokens : 0;
}

function keyOf({ family, version }: ModelTraits): string {
  return `${family} ${version ?? ''}`.trim();
}

function isLargeByDefault({ version }: ModelTraits): boolean {
  return version !== null && version >= FIRST_LARGE_VERSION;
}

function windowTokens({ model, settings }: ModelUse, apiTokens: number | null): number | null {
  if (model.provider !== 'anthropic') return settings.windowTokens ?? apiTokens;
  return isLargeByDefault(model) && !settings.isLargeWindowOff ? LARGE_WINDOW_TOKENS : SMALL_WINDOW_TOKENS;
}

function compactsAtTokens(use: ModelUse, window: number): number | null {
  const { model, peakTokens, settings } = use;
  const { compactWindows: windows = {}, compactsAtShare } = settings;
  const chosen = windows[keyOf(model)] ?? windows[model.family ?? ''] ?? windows.any;
  // It takes a model that it does not know to hold a million tokens, and so may never compact in time.
  if (model.provider !== 'anthropic' && !chosen && !settings.windowTokens) return null;
  const usual = isLargeByDefault(model) && !compactsAtShare ? DEFAULT_COMPACT_WINDOW_TOKENS : window;
  const compactWindow = Math.min(chosen || usual, window);
  if (peakTokens > compactWindow) return null;
  const byShare = (compactWindow - OUTPUT_RESERVE_TOKENS) * (compactsAtShare ?? 1);
  return Math.min(compactWindow - reserveTokens(use), byShare);
}

function reserveTokens({ clientVersion = '' }: ModelUse): number {
  const ordered = (version: string): string => version.replace(/\d+/g, (digits) => digits.padStart(6, '0'));
  const isEarly = /^\d/.test(clientVersion) && ordered(clientVersion) <= ordered(EARLY_RESERVE.lastVersion);
  return isEarly ? EARLY_RESERVE.tokens : RESERVE_TOKENS;
}
