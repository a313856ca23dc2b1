import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import { traitsOf, withoutDate } from './models';
import { NEWEST_MODELS, type Listing } from './newest-models';
import { LOCAL, offerOf, UNLISTED, type Offer } from './sellers';

// Finds the list price of a model's id: at the seller that it names, or else at its maker.

/** Gemini's published input limit, which genai-prices rounds for some models and lacks for others. */
const GEMINI_WINDOW_TOKENS = 1_048_576;
/** Any Bedrock profile but a global one. Anthropic's pricing page, as of 2027-01-02; genai-prices has the same for OpenAI's models. */
const BEDROCK_REGION_FACTOR = 1.1;
/** Anthropic's pricing page, as of 2027-01-02. Other makers are assumed to follow. */
const BATCH_FACTOR = 0.5;
/** Sellers whose prefix is also how OpenRouter spells their models. */
const MAKERS = new Set([
  'anthropic',
  'openai',
  'google',
  'deepseek',
  'minimax',
  'moonshotai',
  'x-ai',
  'cohere',
  'perplexity',
]);

/** Null for a model that no list has. */
export function listingOf(id: string, date: Date): Listing | null {
  const offer = offerOf(id);
  const { seller, model, variant } = offer;
  const own = makersListing(traitsOf(model).name, date);
  if (seller === LOCAL) return own && { ...own, prices: {} };
  // genai-prices matches by prefix, so it can take a model that it lacks for an older one.
  const isNewest = NEWEST_MODELS.has(withoutDate(traitsOf(model).name));
  const sold = isNewest ? null : sellersListing(offer, date);
  const listing = sold ? completed(sold, own) : own && resold(own, offer);
  if (variant === 'free')
    return { prices: { input_mtok: 0, output_mtok: 0 }, windowTokens: listing?.windowTokens ?? null };
  if (!listing || !variant) return listing;
  // A routing suffix chooses among hosts, or adds a service, whose price the id does not tell.
  return { ...scaled(listing, variant === 'batch' ? BATCH_FACTOR : 1), isAssumed: true };
}

/** An id that has the same price, without the names of accounts, deployments and private gateways. */
export function publicModelId(id: string): string {
  const offer = offerOf(id);
  const { seller, model, variant } = offer;
  const isListed =
    seller === 'aws' ? traitsOf(model).provider !== null : sellersListing(offer, new Date()) !== null;
  const path = isListed && seller !== 'fireworks' ? model : traitsOf(model).name;
  const prefix = seller === null || (seller === UNLISTED && isListed) ? '' : `${seller}/`;
  return `${prefix}${path}${variant && `:${variant}`}`;
}

function makersListing(name: string, date: Date): Listing | null {
  const listing = NEWEST_MODELS.get(withoutDate(name)) ?? listed(name, undefined, date);
  const isGemini = /^gemini-(2\.5|3[.\d]*)-(pro|flash)(-lite)?(-preview|$)/.test(name);
  const isRounded = listing && isGemini && (listing.windowTokens ?? 1e6) === 1e6;
  return isRounded ? { ...listing, windowTokens: GEMINI_WINDOW_TOKENS } : listing;
}

/** An id of the form `maker/model` that no other seller claims is taken as OpenRouter's. */
function sellersListing({ seller, model }: Offer, date: Date): Listing | null {
  if (seller === null || seller === LOCAL) return null;
  if (seller === UNLISTED) return listed(model, 'openrouter', date);
  const { name } = traitsOf(model);
  if (MAKERS.has(seller))
    return listed(name, seller, date) ?? listed(`${seller}/${model}`, 'openrouter', date);
  return listed(model, seller, date) ?? (seller === 'aws' ? null : listed(name, seller, date));
}

/** Sellers' lists leave out windows, and the price of a search. */
function completed(sold: Listing, makers: Listing | null): Listing {
  const prices = { web_searches_kcount: makers?.prices.web_searches_kcount, ...sold.prices };
  return { ...sold, prices, windowTokens: makers?.windowTokens ?? sold.windowTokens };
}

/** The maker's price stands in for one that the seller does not list. */
function resold(listing: Listing, { seller, model }: Offer): Listing {
  const { provider } = traitsOf(model);
  if (seller === null || seller === provider) return listing;
  const isRegional = seller === 'aws' && provider !== null && !model.startsWith('global.');
  return { ...scaled(listing, isRegional ? BEDROCK_REGION_FACTOR : 1), isAssumed: true };
}

function listed(model: string, providerId: string | undefined, timestamp: Date): Listing | null {
  const found = calcPrice({}, model, { providerId, timestamp });
  if (!found) return null;
  const { prices, context_window: windowTokens = null } = found.model;
  const followsTimeOfDay =
    Array.isArray(prices) && prices.some(({ constraint }) => constraint?.type === 'time_of_date');
  return { prices: found.model_price, windowTokens, followsTimeOfDay };
}

/** Scales the prices of tokens, and leaves those of searches. */
function scaled(listing: Listing, factor: number): Listing {
  const scale = (price: ModelPrice[string]): ModelPrice[string] =>
    typeof price === 'object'
      ? {
          base: price.base * factor,
          tiers: price.tiers.map((tier) => ({ ...tier, price: tier.price * factor })),
        }
      : price && price * factor;
  const prices = Object.entries(listing.prices).map(
    ([key, price]) => [key, key.endsWith('_mtok') ? scale(price) : price] as const,
  );
  return { ...listing, prices: Object.fromEntries(prices) };
}

/** What OpenAI's price list says that a service tier multiplies a model's prices by. */
export function listedTierFactor(name: string, tier: string): number | undefined {
  const [plainUsd, tierUsd] = ['default', tier].map(
    (service_tier) =>
      calcPrice({ input_tokens: 1000 }, name, { providerId: 'openai', priceContext: { service_tier } })
        ?.total_price,
  );
  return plainUsd && tierUsd && tierUsd !== plainUsd ? tierUsd / plainUsd : undefined;
}
