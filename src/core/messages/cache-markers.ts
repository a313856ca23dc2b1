import type { JsonObject } from '../basics/json';
import type { RequestParts, SentDraft } from './shape';

/** Moves the cache marker of a part, a message or a tool to the last of its blocks. */
export function marked(drafts: SentDraft[], holder: JsonObject): SentDraft[] {
  const last = drafts.at(-1);
  const marker = holder.cache_control ?? holder.prompt_cache_breakpoint;
  if (last && marker) last.marker = { ttl: ttlOf(marker) };
  return drafts;
}

export function ttlOf(marker: unknown): string | null {
  const { ttl } = marker as JsonObject;
  return typeof ttl === 'string' ? ttl : null;
}

export function withoutMarker(holder: JsonObject): JsonObject {
  return { ...holder, cache_control: undefined, prompt_cache_breakpoint: undefined };
}

/** What the body itself asks for. Whether a provider caches unasked is not the shape's to say. */
export function automaticCacheOf(body: JsonObject): RequestParts['automaticCache'] {
  return body.cache_control ? { ttl: ttlOf(body.cache_control) } : null;
}
