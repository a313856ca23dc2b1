import type { ClientId, ClientLimits } from './clients';
import type { Severity } from './finding';

/** A user's own figures for a model. Prices are US dollars per million tokens. */
export interface ModelOverride {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  longCacheWrite?: number;
  windowTokens?: number;
}

/** The defaults are guesses: no study gives a safe length or position for today's models. */
export interface PositionSettings {
  shortWindowTokens: number;
  longWindowTokens: number;
  farFromStartTokens: number;
  farFromEndTokens: number;
}

export interface InstructionSettings {
  /** Texts to follow through a run as rules. */
  track: string[];
  /** Sentences that were taken for rules, and are none. */
  dismiss: string[];
}

export interface Settings {
  /** By model id. */
  models: Record<string, ModelOverride>;
  position: PositionSettings;
  instructions: InstructionSettings;
  /** By rule id. */
  rules: Record<string, Severity | 'off'>;
  /** The folder of the settings file, where its globs start. */
  folder?: string;
  /** The clients that the project is used with. Without it, its files tell. */
  clients?: ClientId[];
  /** Searched for runs, beside the agents' own folders. */
  runFolders: string[];
  /** Globs of further prompt files. */
  prompts: string[];
  /** Sizes the prompts that name no model. */
  promptModel: string;
  budget: { startupTokens?: number; promptTokens?: number };
  limits: Partial<ClientLimits>;
  /** Findings to leave out: in the files that match, of one rule, on the lines that hold the text. */
  ignore: { file: string; rule?: string; text?: string }[];
}

export const DEFAULT_SETTINGS: Settings = {
  models: {},
  position: {
    shortWindowTokens: 4_000,
    longWindowTokens: 32_000,
    farFromStartTokens: 4_000,
    farFromEndTokens: 20_000,
  },
  instructions: { track: [], dismiss: [] },
  rules: {},
  runFolders: [],
  prompts: [],
  promptModel: 'claude-sonnet-5-6',
  budget: {},
  limits: {},
  ignore: [],
};

export const SETTINGS_FILE_NAME = '.ctxprof.json';
