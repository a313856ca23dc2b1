import { asObjects, asString, isObject, type JsonObject } from '../../basics/json';
import { gemini, openAiChat, openAiResponses } from '..';
import { roleNamed, splitSystem } from '../openai-common';
import type { Role } from '../rendering/renderer';
import type { SentDraft, Shape } from '../shape';
import { chatMessages, chatTool, knownRole } from './messages';

const RESPONSES_ITEM = /^(reasoning|compaction|item_reference|\w+_call|\w+_call_output)$/;
const OBSERVATION = /^(?:Call id: \S+\s+(?:Observation|Error)|Observation):|^<returncode>/;

/** The provider's shape that a message is written in, where that is not Chat or close to it. */
function ownShape(message: JsonObject): Shape | undefined {
  if (!message.role && RESPONSES_ITEM.test(asString(message.type))) return openAiResponses;
  const [part] = asObjects(message.parts);
  return part && part.type === undefined && part.content === undefined ? gemini : undefined;
}

export function isMessage(value: unknown): boolean {
  if (!isObject(value)) return false;
  if (ownShape(value)) return true;
  const holders = ['content', 'parts', 'blocks', 'kwargs', 'data', 'tool_calls', 'function_call'];
  const hasContent = holders.some((key) => key in value) || ('from' in value && 'value' in value);
  return hasContent && knownRole(value) !== undefined;
}

function roleOf(message: JsonObject): Role {
  return ownShape(message)?.roleOf(message) ?? roleNamed(knownRole(message) ?? 'tool');
}

/** Agents that act by writing code or text, as smolagents' do, send what came of it under the user's name. */
function withObservation(draft: SentDraft): SentDraft {
  const isObservation = draft.kind === 'prompt' && OBSERVATION.test(draft.text);
  return isObservation ? { ...draft, layer: 'toolResults', kind: 'toolResult' } : draft;
}

/**
 * Messages that a framework or a person wrote in a shape of their own. Each is read in the shape that it shows by
 * itself, so one list may mix them, and a message gives the same text wherever it stands.
 */
export const frameworkShape: Shape = {
  ...openAiChat,
  roleOf,
  request(body) {
    const parts = openAiChat.request(body);
    const previousId = asString(body.previous_response_id) || undefined;
    return { ...parts, ...splitSystem(asObjects(body.messages), roleOf), previousId };
  },
  messageDrafts: (message, context) =>
    ownShape(message)?.messageDrafts(message, context) ??
    chatMessages(message)
      .flatMap((chat) => openAiChat.messageDrafts(chat, context))
      .map(withObservation),
  toolDrafts: (tool, context) =>
    (tool.functionDeclarations ?? tool.function_declarations)
      ? gemini.toolDrafts(tool, context)
      : openAiChat.toolDrafts(chatTool(tool), context),
};
