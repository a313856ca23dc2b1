import { asObject, asObjects, asString, asTimeMs, type JsonObject } from '../../basics/json';
import { openAiChat, shapeOfResponse } from '../../messages';
import { replyIn } from '../../messages/frameworks/bodies';
import { frameworkShape } from '../../messages/frameworks/shape';
import type { ResponseParts, SentDraft } from '../../messages/shape';
import type { Source } from '../../model/block';
import type { ReplyDetails } from '../reader/conversation';
import type { Refile } from '../reader/conversation-rows';

// The rows of a list of messages, each of which may be in any shape.

/** What the model was given. */
export interface ListedInput {
  type: 'input';
  message: JsonObject;
  refile?: Refile;
  timeMs: number | null;
  source: Source;
}

export interface ListedReply {
  type: 'reply';
  messages: JsonObject[];
  details: ReplyDetails & { model?: string };
  /** Straight after another reply, it is a part of that one. */
  mayContinue?: boolean;
  source: Source;
}

export type ListRow =
  | ListedInput
  | ListedReply
  | { type: 'model'; model: string }
  | { type: 'tools'; tools: JsonObject[]; source: Source }
  | { type: 'stored-response'; response: ResponseParts; source: Source };

/** For a message of any role, or a whole response. */
export function messageRow(message: JsonObject, source: Source): ListRow {
  const isResponse = Array.isArray(message.output) && message.object === 'response';
  if (!isResponse && frameworkShape.roleOf(message) !== 'assistant') return inputRow(message, source);
  // The Responses API gives one reply as several items.
  const isItem = !isResponse && (message.role === undefined || message.type === 'message');
  const details = responseOn(message);
  const messages = isResponse ? asObjects(message.output) : [message];
  return {
    type: 'reply',
    messages,
    details,
    mayContinue: isItem && !details.usage && !message.kwargs,
    source,
  };
}

export function inputRow(message: JsonObject, source: Source, refile?: Refile): ListedInput {
  return {
    type: 'input',
    message,
    refile,
    timeMs: asTimeMs(message.timestamp ?? asObject(message.extra).timestamp),
    source,
  };
}

/** People keep the provider's response on a reply in several ways, or append the response itself. */
function responseOn(message: JsonObject): ResponseParts {
  const response = asObject(asObject(message.extra).response ?? (message.usage ? message : undefined));
  if (response.usage) return shapeOfResponse(response, openAiChat).response(response);
  const reply = replyIn({ generations: [{ message }] });
  return { ...reply, model: reply.model || asString(message.model) };
}

/** For agents that send a command's output under the user's name. */
export function asToolOutput(isError = false): (draft: SentDraft) => SentDraft {
  return (draft) =>
    draft.kind === 'prompt' || draft.kind === 'toolResult'
      ? {
          ...draft,
          kind: 'toolResult',
          layer: draft.kind === 'prompt' || isError ? 'toolResults' : draft.layer,
          isError,
        }
      : draft;
}
