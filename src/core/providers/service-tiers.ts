import type { Charge } from '../model/trace';
import { listedTierFactor } from './listings';
import { traitsOf } from './models';

// A faster or slower service multiplies every token price of a call.

export type PriceFactor = Pick<Charge, 'priceFactor' | 'isFactorAssumed'>;

const PLAIN_TIERS = new Set(['', 'auto', 'default', 'standard', 'unspecified']);
/** For a model whose own is not listed. OpenAI's are what most of its models have in genai-prices. Google's are guesses. */
const USUAL_FACTORS: Record<'openai' | 'google', ReadonlyMap<string, number>> = {
  openai: new Map(Object.entries({ flex: 0.5, priority: 2, fast: 2 })),
  google: new Map(Object.entries({ flex: 0.5, priority: 1.8 })),
};

/** Anthropic's fast mode: 6 on Opus 4.6 and 4.7, and 2 from Opus 4.8 to 5.5, as of 2027-01-02. Other models are taken to follow. */
export function fastModeFactor(model: string): Required<PriceFactor> {
  const { family, version } = traitsOf(model);
  const isListed = family === 'opus' && version !== null && version <= 5.5;
  return { priceFactor: (version ?? Infinity) < 4.8 ? 6 : 2, isFactorAssumed: !isListed };
}

/** For a call to OpenAI or Google under a service tier. Undefined where it has the plain price. */
export function tierFactor(model: string, tier: string): PriceFactor | undefined {
  if (PLAIN_TIERS.has(tier)) return undefined;
  const { name, provider } = traitsOf(model);
  if (provider !== 'openai' && provider !== 'google') return undefined;
  const listed = provider === 'openai' ? listedTierFactor(name, tier) : undefined;
  return {
    priceFactor: listed ?? USUAL_FACTORS[provider].get(tier) ?? 1,
    isFactorAssumed: listed === undefined,
  };
}
