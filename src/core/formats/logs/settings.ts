import type { CacheControl } from '../../model/cache';
import { traitsOf } from '../../providers/models';
import { asObject, asObjects, asString, asText, type JsonObject } from '../../basics/json';
import type { RequestParts } from '../../messages/shape';
import type { SentBlock } from './block-pool';

/** Every parameter that a provider's caching guide names, as of 2027-01-02. Other parameters break nothing. */
const PATHS = [
  // Anthropic.
  'tool_choice',
  'thinking',
  'output_config',
  'output_format',
  'context_management',
  'betas',
  'anthropic_beta',
  'speed',
  // OpenAI.
  'function_call',
  'parallel_tool_calls',
  'response_format',
  'text.format',
  'text.verbosity',
  'verbosity',
  'reasoning.effort',
  'reasoning.context',
  'reasoning_effort',
  'service_tier',
  'prompt_cache_key',
  'prompt_cache_retention',
  'prompt_cache_options.mode',
  'prompt_cache_options.ttl',
  // Bedrock's Converse.
  'toolConfig.toolChoice',
  'additionalModelRequestFields.thinking',
  'additionalModelRequestFields.output_config',
  // Gemini.
  'toolConfig',
  'tool_config',
  'cachedContent',
  'cached_content',
  'generationConfig.thinkingConfig',
  'generationConfig.mediaResolution',
  'generationConfig.responseSchema',
  'generationConfig.responseJsonSchema',
].map((name) => ({ name, keys: name.split('.') }));

/** By the parameter's path in the body. A string stands without its quotes. */
export function settingsOf(body: JsonObject): Record<string, string> {
  const settings: Record<string, string> = {};
  for (const { name, keys } of PATHS) {
    const value = keys.reduce<unknown>((holder, key) => asObject(holder)[key], body);
    // In Converse, `toolConfig` holds the tools themselves.
    if (value !== undefined && value !== null && !asObject(value).tools) settings[name] = asText(value);
  }
  return { ...settings, ...anthropicSwitches(body) };
}

/** Anthropic turns these on in its own system text, so its cache treats them as settings. */
function anthropicSwitches({ tools, messages }: JsonObject): Record<string, string> {
  const switches: Record<string, string> = {};
  for (const { type } of asObjects(tools)) {
    const name = /^(web_search|web_fetch)_\d{8}$/.exec(asString(type))?.[1];
    if (name) switches[`tools.${name}`] = 'on';
  }
  const cites = (part: JsonObject): boolean => asObject(part.citations).enabled === true;
  if (asObjects(messages).some(({ content }) => asObjects(content).some(cites))) switches.citations = 'on';
  return switches;
}

/** OpenAI and Google cache unasked. OpenAI's `explicit` mode turns that off. */
export function cacheControlOf(
  request: RequestParts,
  sent: SentBlock[],
  model: string,
  settings: Record<string, string>,
): CacheControl {
  const { provider } = traitsOf(model);
  const ttl = settings['prompt_cache_options.ttl'] ?? settings.prompt_cache_retention ?? null;
  const isUnasked =
    provider === 'google' || (provider === 'openai' && settings['prompt_cache_options.mode'] !== 'explicit');
  return {
    markers: sent.flatMap(({ block, marker }) => (marker ? { block, ttl: marker.ttl ?? ttl } : [])),
    automatic: request.automaticCache ?? (isUnasked ? { ttl } : null),
  };
}
