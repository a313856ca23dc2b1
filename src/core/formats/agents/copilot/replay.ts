import { defineFormat, type TraceRecord } from '../../reader/format';
import {
  asCount,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  isObject,
  type JsonObject,
} from '../../../basics/json';
import { itemsAt } from '../../reader/parts';
import type { Exchange } from '../../logs/exchange-bodies';
import { linkExchanges } from '../../logs/exchange-linker';
import { openAiChat } from '../../../messages';
import { chatParts } from './content';
import type { Shape } from '../../../messages/shape';
import { splitUserMessage } from './user-message';

const ROLES = ['system', 'user', 'assistant', 'tool'];
const copilotShape: Shape = {
  ...openAiChat,
  messageDrafts: (message, context) => openAiChat.messageDrafts(message, context).flatMap(splitUserMessage),
};

/** An export of Copilot Chat's debug view, of all prompts or of one. It holds whole requests. */
export const copilotReplay = defineFormat({
  id: 'copilot-chat-replay',
  name: 'Copilot Chat replay',
  recognises(value) {
    const [prompt = asObject(value)] = asObjects(asObject(value).prompts);
    return typeof prompt.prompt === 'string' && Array.isArray(prompt.logs);
  },
  extract: (record) => logsIn(record).flatMap((log) => exchangeOf(log) ?? []),
  createLinker: linkExchanges,
});

function exchangeOf({ value, source }: TraceRecord): Exchange | undefined {
  const { kind, id, metadata, requestMessages, response } = asObject(value);
  if (kind !== 'request' || !isObject(metadata)) return undefined;
  const messages = asObjects(asObject(requestMessages).messages).map(chatMessage);
  const content = [asObject(response).message].flat().map(asString).join('');
  return {
    request: { model: metadata.model, tools: metadata.tools, messages },
    response: { id, usage: metadata.usage, choices: content ? [{ message: { content } }] : [] },
    timeMs: asTimeMs(metadata.startTime),
    windowTokens: asCount(metadata.maxPromptTokens) || undefined,
    shape: copilotShape,
    source,
  };
}

function logsIn(record: TraceRecord): TraceRecord[] {
  const { prompts, logs } = asObject(record.value);
  if (prompts) return itemsAt(record, 'prompts').flatMap((prompt) => itemsAt(prompt, 'logs'));
  return logs ? itemsAt(record, 'logs') : [record];
}

function chatMessage({ role, content, toolCalls, toolCallId }: JsonObject): JsonObject {
  const name = typeof role === 'number' ? ROLES[role] : role;
  return { role: name, content: chatParts(content), tool_calls: toolCalls, tool_call_id: toolCallId };
}
