import type { Block } from '../model/block';
import type { CacheControl } from '../model/cache';
import type { Call } from '../model/trace';
import type { BlockDraft, PdfCount } from './block-draft';
import type { JsonObject } from '../basics/json';
import type { ShapeId } from './rendering';
import type { Options, Role } from './rendering/renderer';

export interface ContentContext {
  /** The call that a result answers. */
  toolCall(id: string): Block | undefined;
  workingFolder?: string;
  /** It decides the framing, and never a block's text. Without it, the shape's own provider does. */
  model?: string;
}

/** A block, with what only matters to the request that holds it. */
export interface SentDraft extends BlockDraft {
  /** A cache breakpoint after this block. */
  marker?: { ttl: string | null };
  /** A document that can be opened to be sized. */
  pdf?: PdfCount;
  /** Tells apart blocks whose content is hidden. */
  opaque?: string;
  /** A tool definition that stays out of the window until it is loaded. */
  isDeferred?: boolean;
  /** Deferred tools whose definitions follow this block. */
  loadsTools?: string[];
  /** The provider ignores the history before this block. */
  startsHistory?: boolean;
  /** The provider hides this block once a user message follows it. */
  isTransient?: boolean;
}

export interface RequestParts {
  /** Each goes to `toolDrafts`. */
  tools: JsonObject[];
  /** The system prompt, as messages for `messageDrafts`. */
  system: JsonObject[];
  messages: JsonObject[];
  options: Options;
  automaticCache: CacheControl['automatic'];
  /** The response that the request continues, whose history is on the server. */
  previousId?: string;
  /** The server keeps the tools and the system prompt too, so a request that continues this one may leave them out. */
  isPreambleHeld?: boolean;
  /** The server adds content that no log holds. */
  hasServerContent?: boolean;
}

/** All that a trace records of what one call cost. */
export interface ResponseBill extends Pick<Call, 'usage' | 'charges'> {
  /** The part of the output that was reasoning, or 0. */
  thinkingTokens: number;
  /** The tier that served the call. Without it, the one that the request asked for counts. */
  serviceTier?: string;
  /** The cost that the trace itself states. */
  statedUsd?: number;
}

export interface ResponseParts extends ResponseBill, Pick<Call, 'statedMiss'> {
  /** Empty where the response has none, like `model`. */
  id: string;
  model: string;
  /** The reply, as messages for `messageDrafts`. */
  messages: JsonObject[];
}

/** One provider's way to write requests and responses. Every function takes bad data without throwing. */
export interface Shape {
  id: ShapeId;
  request(body: JsonObject): RequestParts;
  response(body: JsonObject): ResponseParts;
  roleOf(message: JsonObject): Role;
  /** One message or item, with its framing. */
  messageDrafts(message: JsonObject, context: ContentContext): SentDraft[];
  /** One entry of the request's `tools`, which may hold several definitions. */
  toolDrafts(tool: JsonObject, context: ContentContext): SentDraft[];
}
