import type { CacheLevel } from '../model/cache';
import { traitsOf } from './models';

// Each provider's guide to prompt caching, as of 2027-01-02. Prices are in the catalogue: a write
// costs `Rates.cacheWrite`, or `Rates.longCacheWrite` under a lifetime that `isLong`.

export interface Lifetime {
  /** As a request spells it. */
  ttl: string;
  /** Counted from the start of the request that last wrote or read the entry. */
  ms: number;
  isLong: boolean;
}

export interface CacheRules {
  /** Entries end only at breakpoints; or at any length; or the provider promises no hit. */
  matching: 'breakpoints' | 'anyPrefix' | 'unpromised';
  /** Nothing is cached unless the request asks. */
  isOptIn: boolean;
  /** A shorter prefix is not cached, and no error says so. */
  leastTokens: number;
  /** Reads are rounded down to a multiple of this. */
  stepTokens: number;
  /** The positions that a breakpoint tests for an entry, its own included. */
  lookBackPositions: number;
  mostBreakpoints: number;
  /** The default comes first. Empty where the provider states none. */
  lifetimes: Lifetime[];
  /** By a parameter's path in the body. A parameter that is not listed breaks nothing. */
  settingLevels: Record<string, CacheLevel>;
}

const MINUTE_MS = 60_000;

const ANTHROPIC: Omit<CacheRules, 'leastTokens'> = {
  matching: 'breakpoints',
  isOptIn: true,
  stepTokens: 1,
  lookBackPositions: 20,
  mostBreakpoints: 4,
  lifetimes: [
    { ttl: '5m', ms: 5 * MINUTE_MS, isLong: false },
    { ttl: '1h', ms: 60 * MINUTE_MS, isLong: true },
  ],
  // Where the guide gives no level, or one by model, this is the least that is lost.
  settingLevels: {
    speed: 'system',
    citations: 'system',
    'tools.web_search': 'system',
    'tools.web_fetch': 'system',
    tool_choice: 'messages',
    thinking: 'messages',
    output_config: 'messages',
    output_format: 'messages',
    context_management: 'messages',
    betas: 'messages',
    anthropic_beta: 'messages',
  },
};

/** OpenAI puts these ahead of the tools, or keeps a separate cache for each value. */
const OPENAI_SETTINGS = levelled('tools', [
  'parallel_tool_calls',
  'response_format',
  'text.format',
  'text.verbosity',
  'verbosity',
  'reasoning.effort',
  'reasoning_effort',
  'service_tier',
  'prompt_cache_key',
]);

const OPENAI_FROM_5_6: CacheRules = {
  matching: 'breakpoints',
  isOptIn: false,
  leastTokens: 1024,
  stepTokens: 1,
  // The guide says 20 messages and the SDK says no limit, so no break is blamed on one.
  lookBackPositions: Infinity,
  mostBreakpoints: 4,
  lifetimes: [
    { ttl: '30m', ms: 30 * MINUTE_MS, isLong: false },
    { ttl: '12h', ms: 12 * 60 * MINUTE_MS, isLong: true },
  ],
  settingLevels: OPENAI_SETTINGS,
};

const OPENAI_EARLIER: CacheRules = {
  ...OPENAI_FROM_5_6,
  matching: 'anyPrefix',
  stepTokens: 128,
  mostBreakpoints: 0,
  // Neither is a promise. `24h` is an upper bound, and typically lasts 30 minutes.
  lifetimes: [
    { ttl: '24h', ms: 30 * MINUTE_MS, isLong: false },
    { ttl: 'in_memory', ms: 5 * MINUTE_MS, isLong: false },
  ],
};

const GEMINI: Omit<CacheRules, 'leastTokens'> = {
  matching: 'unpromised',
  isOptIn: false,
  stepTokens: 1,
  lookBackPositions: Infinity,
  mostBreakpoints: 0,
  lifetimes: [],
  settingLevels: levelled('tools', ['cachedContent', 'cached_content']),
};

/** By family: the first version that has a minimum, newest first. */
const CLAUDE_BY_FAMILY: Record<string, { from: number; rules: CacheRules }[]> = {
  opus: [
    { from: 5, rules: { ...ANTHROPIC, leastTokens: 512 } },
    { from: 4.8, rules: { ...ANTHROPIC, leastTokens: 1024 } },
    { from: 4.7, rules: { ...ANTHROPIC, leastTokens: 2048 } },
    { from: 4.5, rules: { ...ANTHROPIC, leastTokens: 4096 } },
    { from: 0, rules: { ...ANTHROPIC, leastTokens: 1024 } },
  ],
  sonnet: [
    { from: 5.5, rules: { ...ANTHROPIC, leastTokens: 512 } },
    { from: 0, rules: { ...ANTHROPIC, leastTokens: 1024 } },
  ],
  haiku: [
    { from: 5.5, rules: { ...ANTHROPIC, leastTokens: 512 } },
    { from: 4.5, rules: { ...ANTHROPIC, leastTokens: 4096 } },
    { from: 0, rules: { ...ANTHROPIC, leastTokens: 2048 } },
  ],
};
/** For Fable, Mythos and any later family. */
const NEWEST_CLAUDE: CacheRules = { ...ANTHROPIC, leastTokens: 512 };
const GEMINI_2: CacheRules = { ...GEMINI, leastTokens: 2048 };
const GEMINI_FROM_3: CacheRules = { ...GEMINI, leastTokens: 4096 };

/** Spelling one of these out is the same as leaving the parameter out. */
const DEFAULT_VALUES: Record<string, string> = {
  speed: 'standard',
  tool_choice: '{"type":"auto"}',
  output_config: '{"effort":"high"}',
  parallel_tool_calls: 'true',
  response_format: '{"type":"text"}',
  'text.format': '{"type":"text"}',
  'text.verbosity': 'medium',
  verbosity: 'medium',
  service_tier: 'auto',
};

function levelled(level: CacheLevel, names: string[]): Record<string, CacheLevel> {
  return Object.fromEntries(names.map((name) => [name, level]));
}

/** Null for a model whose provider is unknown. */
export function cacheRulesOf(model: string): CacheRules | null {
  const { provider, name, family, version, gptVersion } = traitsOf(model);
  if (provider === 'google') return name.startsWith('gemini-2') ? GEMINI_2 : GEMINI_FROM_3;
  if (provider === 'openai') return gptVersion >= 5.6 ? OPENAI_FROM_5_6 : OPENAI_EARLIER;
  if (provider !== 'anthropic') return null;
  return (
    CLAUDE_BY_FAMILY[family ?? '']?.find(({ from }) => (version ?? Infinity) >= from)?.rules ?? NEWEST_CLAUDE
  );
}

/** The default where `ttl` is absent or not one of the provider's. Undefined where it states no lifetime. */
export function lifetimeOf({ lifetimes }: CacheRules, ttl: string | null): Lifetime | undefined {
  const spelled = ttl?.replace('-', '_');
  return lifetimes.find((lifetime) => lifetime.ttl === spelled) ?? lifetimes[0];
}

export function isDefaultSetting(name: string, value: string | undefined): boolean {
  return value === DEFAULT_VALUES[name];
}

/** A parameter as the cache sees it. Undefined where it is absent or at its default. */
export function settingInForce(
  settings: Record<string, string> | undefined,
  name: string,
): string | undefined {
  const value = settings?.[name];
  return isDefaultSetting(name, value) ? undefined : value;
}
