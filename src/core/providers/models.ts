import type { Vocabulary } from '../model/tokens';

type Provider = 'anthropic' | 'openai' | 'google';

/** What a model's name tells, without any price list. */
export interface ModelTraits {
  /** Without the gateway's prefix, the cloud's suffix or the window tag. */
  name: string;
  provider: Provider | null;
  vocabulary: Vocabulary;
  /** For Claude: opus, sonnet and so on. */
  family: string | null;
  /** For Claude: 4.6 for Opus 4.6. */
  version: number | null;
  /** 4.1 for GPT-4.1. The o-series is framed like GPT-5, and any other model like GPT-4o. */
  gptVersion: number;
}

/** A guess, far above any real id. It bounds the work of the patterns below. */
const MOST_NAME_CHARS = 200;

export function plainModelName(id: string): string {
  const name = id
    .slice(0, MOST_NAME_CHARS)
    .trim()
    .toLowerCase()
    .replace(/^.*\//, '')
    .replace(/^([a-z-]+\.)?(anthropic|openai)\./, '')
    .replace(/\[\w+\]$|@\w+$|-v\d+:\d+$/, '');
  return name.startsWith('claude') ? name.replace(/-v\d$/, '').replaceAll('.', '-') : name;
}

export function withoutDate(name: string): string {
  return name.replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest)$/, '');
}

function providerOf(name: string): Provider | null {
  if (name.startsWith('claude')) return 'anthropic';
  if (/^(gpt-|chatgpt|codex|o\d)/.test(name)) return 'openai';
  return name.startsWith('gemini') ? 'google' : null;
}

function claudeTraits(name: string): ModelTraits {
  const family = /opus|sonnet|haiku|fable|mythos/.exec(name)?.[0] ?? null;
  const digits = /-(\d)(?:-(\d))?(?!\d)/.exec(name);
  const version = digits ? Number(`${digits[1]}.${digits[2] ?? 0}`) : null;
  const isBefore = (limit: number): boolean => version !== null && version < limit;
  // Anthropic's token-counting page, as of 2027-01-02.
  const vocabulary = isBefore(4.7) ? 'claudeOld' : 'claudeNew';
  return { name, provider: 'anthropic', vocabulary, family, version, gptVersion: 4 };
}

function otherTraits(name: string, provider: Provider | null): ModelTraits {
  const isNumbered = provider === 'openai' && !name.startsWith('chatgpt');
  const gptVersion = isNumbered ? Number(/^gpt-(\d(?:\.\d)?)/.exec(name)?.[1] ?? 5) : 4;
  return { name, provider, vocabulary: 'o200k', family: null, version: null, gptVersion };
}

/** Traits depend on the id alone, so this table needs no reset. Several are asked for at every call. */
const traitsById = new Map<string, ModelTraits>();

export function traitsOf(id: string): ModelTraits {
  let traits = traitsById.get(id);
  if (!traits) {
    const name = plainModelName(id);
    const provider = providerOf(name);
    traitsById.set(
      id,
      (traits = provider === 'anthropic' ? claudeTraits(name) : otherTraits(name, provider)),
    );
  }
  return traits;
}
