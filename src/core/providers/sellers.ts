import { traitsOf } from './models';

// Who sells a model, as its id tells. The same model has another price at each.

export interface Offer {
  /** An id of genai-prices. Null where the id names nobody, so that the model's maker is meant. */
  seller: string | null;
  /** As the seller spells it, without the variant. */
  model: string;
  /** OpenRouter's suffix, such as `free` or `nitro`. Empty where there is none. */
  variant: string;
}

/** A model on the user's own machine has no list price. */
export const LOCAL = 'local';
/** Stands for a gateway whose prices nobody lists. */
export const UNLISTED = 'gateway';

/** The prefixes that LiteLLM, pi, OpenCode and Copilot write, as of 2027-01-04, with `-` for `_`. */
const PREFIXES: Record<string, string[]> = {
  anthropic: [],
  aws: ['bedrock', 'bedrock-converse', 'bedrock-mantle', 'amazon-bedrock'],
  azure: ['azure-ai', 'azure-openai'],
  baseten: [],
  cerebras: [],
  cloudflare: ['cloudflare-workers-ai'],
  cohere: ['cohere-chat'],
  databricks: [],
  deepseek: [],
  fireworks: ['fireworks-ai'],
  'github-copilot': ['copilot'],
  google: ['gemini', 'vertex-ai', 'vertex-ai-beta', 'google-vertex', 'publishers', 'projects'],
  groq: [],
  minimax: [],
  mistral: [],
  moonshotai: ['moonshot'],
  novita: [],
  openai: [],
  openrouter: [],
  ovhcloud: [],
  perplexity: [],
  together: ['together-ai', 'togetherai'],
  'x-ai': ['xai'],
  zai: [],
  zhipuai: [],
  [LOCAL]: ['ollama', 'ollama-chat', 'lm-studio', 'lmstudio', 'hosted-vllm', 'vllm', 'llama.cpp'],
};
const SELLERS = new Map(
  Object.entries(PREFIXES).flatMap(([seller, others]) =>
    [seller, ...others].map((prefix) => [prefix, seller]),
  ),
);
/** These pass a request on, and say nothing of its price. */
const PASSED_ON = /^(?:(?:litellm_proxy|litellm|models)\/)+/;
const BEDROCK_ID =
  /^(?:[a-z-]+\.)?(?:anthropic|amazon|openai|meta|mistral|cohere|deepseek|qwen|google|moonshot|minimax|zai)\.[a-z]/;
const VARIANT = /:(free|nitro|floor|online|exacto|thinking|extended|beta|batch)$/;
const HOST_IN_URL = /^https:\/\/(?:api\.)?(openrouter|groq|together|fireworks|cerebras)\.(?:ai|com|xyz)\//;
/** A guess, far above any real id. It bounds the work of the patterns above. */
const MOST_ID_CHARS = 300;

export function offerOf(id: string): Offer {
  const spelled = id
    .slice(0, MOST_ID_CHARS)
    .trim()
    .toLowerCase()
    .replace(/\[\w+\]$/, '')
    .replace(PASSED_ON, '');
  const variant = VARIANT.exec(spelled)?.[1] ?? '';
  const whole = spelled.replace(VARIANT, '');
  const [prefix = '', ...rest] = whole.split('/');
  const last = rest.at(-1) ?? prefix;
  const seller = rest.length > 0 ? SELLERS.get(prefix.replaceAll('_', '-')) : undefined;
  if (seller === 'aws' || BEDROCK_ID.test(last)) return { seller: 'aws', model: last, variant };
  if (seller === 'google') return { seller, model: last, variant };
  if (seller) return { seller, model: rest.join('/'), variant };
  if (prefix === 'accounts') return { seller: 'fireworks', model: whole, variant };
  if (prefix === '@cf') return { seller: 'cloudflare', model: whole, variant };
  return { seller: rest.length > 0 ? UNLISTED : null, model: whole, variant };
}

/**
 * Puts the seller into the id, for a trace that names it apart from the model. Claude, GPT and Gemini keep
 * their ids: they cost the same nearly everywhere, and Bedrock's ids name it already.
 */
export function soldBy(seller: string, model: string): string {
  const { provider, name } = traitsOf(model);
  const isSamePrice = provider !== null && !name.startsWith('gpt-oss');
  return !seller || !model || isSamePrice || model.startsWith(`${seller}/`) ? model : `${seller}/${model}`;
}

/** Empty for any address but a well-known gateway's, since an address can be private. */
export function sellerAt(url: string): string {
  return HOST_IN_URL.exec(url)?.[1] ?? '';
}

/** A response names the model that answered, but not the region, gateway or variant that the request chose. */
export function billedModel(requested: string, answered: string): string {
  if (!answered || !requested || requested === answered) return answered || requested;
  const { seller, variant } = offerOf(requested);
  const [asked, given] = [traitsOf(requested), traitsOf(answered)];
  const isMaker = seller === null || seller === UNLISTED || seller === asked.provider;
  const isSameModel = given.name.startsWith(asked.name.replace(VARIANT, ''));
  return isSameModel && (variant || !isMaker) ? requested : answered;
}
