import { calcPrice } from '@pydantic/genai-prices';
import { remember } from '../basics/remember';
import type { Charge, Usage } from '../model/trace';
import { traitsOf } from './models';

// A faster or slower service multiplies every token price of a call.

/** OpenAI's usual multiples, for a model whose own genai-prices does not list. */
const USUAL_OPENAI_FACTORS = new Map([
  ['flex', 0.5],
  ['priority', 2],
  ['fast', 2],
]);

const listedFactors = new Map<string, number>();

/** Anthropic's fast mode: 6 on Opus 4.6 and 4.7, and 2 from Opus 4.8 to 5.5, as of 2027-01-02. Later models are taken to follow. */
export function fastModeFactor(model: string): number {
  return (traitsOf(model).version ?? Infinity) < 4.8 ? 6 : 2;
}

/** The bill of a call to OpenAI under a `service_tier`. Undefined where that is the plain usage. */
export function tierCharges(usage: Usage | null, model: string, tier: string): Charge[] | undefined {
  const usualFactor = USUAL_OPENAI_FACTORS.get(tier);
  const { name, provider } = traitsOf(model);
  if (!usage || usualFactor === undefined || provider !== 'openai') return undefined;
  const priceFactor = remember(
    listedFactors,
    `${tier} ${name}`,
    () => listedFactor(name, tier) ?? usualFactor,
  );
  return [{ ...usage, priceFactor }];
}

function listedFactor(name: string, tier: string): number | undefined {
  const [plainUsd, tierUsd] = ['default', tier].map(
    (service_tier) =>
      calcPrice({ input_tokens: 1000 }, name, { priceContext: { service_tier } })?.total_price,
  );
  return plainUsd && tierUsd && tierUsd !== plainUsd ? tierUsd / plainUsd : undefined;
}
