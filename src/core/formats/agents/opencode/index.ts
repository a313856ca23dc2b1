import {
  asAmount,
  asArray,
  asCount,
  asKeyword,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  type JsonObject,
} from '../../../basics/json';
import { anthropic } from '../../../messages';
import { summaryDraft } from '../../../messages/injected-text';
import type { SentDraft } from '../../../messages/shape';
import { usageOf } from '../../../messages/usage';
import type { Source } from '../../../model/block';
import { traitsOf } from '../../../providers/models';
import { soldBy } from '../../../providers/sellers';
import type { Bill } from '../../reader/bills';
import type { ReplyDetails } from '../../reader/conversation';
import type { Message } from '../../reader/conversation-rows';
import { defineFormat, type TraceRecord } from '../../reader/format';
import { itemsAt } from '../../reader/parts';
import type { Rows } from '../../reader/run-facts';
import { bySession } from '../../reader/sessions';
import { OpenCodeLinker, type Row } from './linker';

function isMessage(value: unknown): boolean {
  const { info, parts } = asObject(value);
  return Array.isArray(parts) && 'sessionID' in asObject(info);
}

/** What `opencode export` prints, or the list of messages that its server gives. */
const sessions = defineFormat({
  id: 'opencode',
  name: 'OpenCode',
  recognises: (value) => isMessage(value) || isMessage(asArray(asObject(value).messages)[0]),
  extract,
  createLinker: (builder) => new OpenCodeLinker(builder),
});

export const openCode = bySession(sessions, () => {
  const known = new Set<unknown>();
  const subAgents = new Set<unknown>();
  return {
    // A session that follows its parent's is a sub-agent of that run.
    sessionOf({ info, messages }) {
      const { id, sessionID, parentID } = asObject(info);
      const own = messages ? id : sessionID;
      if (messages && known.has(parentID)) subAgents.add(own);
      known.add(own);
      return subAgents.has(own) ? '' : asString(own);
    },
    isReply: ({ info, messages }) => asArray(messages).length > 0 || asObject(info).role === 'assistant',
  };
});

function* extract(record: TraceRecord): Rows<Row> {
  const { info, messages } = asObject(record.value);
  const { id, parentID, title } = asObject(info);
  if (messages)
    yield { type: 'session', id: asString(id), parentId: asString(parentID), title: asString(title) };
  for (const { value, source } of messages ? itemsAt(record, 'messages') : [record]) {
    const message = asObject(asObject(value).info);
    const parts = asObjects(asObject(value).parts).map((part) => ({ ...part, type: asKeyword(part.type) }));
    const isReply = message.role === 'assistant';
    yield {
      type: 'message',
      id: message.id,
      sentMs: isReply ? asTimeMs(asObject(message.time).created) : null,
    };
    yield* (isReply ? replyRows : promptRows)(message, parts, source);
  }
}

function* promptRows(_: JsonObject, parts: JsonObject[], source: Source): Iterable<Row> {
  for (const part of parts)
    if (part.type === 'compaction') yield { type: 'kept-from', id: part.tail_start_id };
  const asRetrieved = (draft: SentDraft): SentDraft => ({ ...draft, layer: 'retrieved', kind: 'text' });
  // OpenCode writes a synthetic part for a file that the prompt mentions.
  const content = parts.map((part) => ({
    ...messageOf('user', inputParts(part)),
    refile: part.synthetic ? asRetrieved : undefined,
  }));
  yield { type: 'input', content, source };
}

/** A message holds one call for each of its steps. */
function* replyRows(message: JsonObject, parts: JsonObject[], source: Source): Iterable<Row> {
  const model = soldBy(asString(message.providerID), asString(message.modelID));
  yield { type: 'settings', model, workingFolder: asString(asObject(message.path).cwd) };
  let step: JsonObject[] = [];
  for (const [index, part] of parts.entries()) {
    step.push(part);
    if (part.type !== 'step-finish' && index < parts.length - 1) continue;
    // A message repeats the bill of its last step, which a trimmed export may not have.
    const isFirst = step[0] === parts[0];
    const bill = billOf(part.tokens || !isFirst ? part : message, model);
    const timeMs = isFirst ? asTimeMs(asObject(message.time).created) : null;
    yield* stepRows(step, { ...bill, id: asString(part.id), timeMs }, source);
    step = [];
  }
  if (message.error && asObject(message.error).name !== 'MessageAbortedError') yield { type: 'withdraw' };
  else if (message.summary === true && message.finish) {
    const text = parts.map((part) => (part.type === 'text' ? asString(part.text) : '')).join('');
    yield { type: 'summary', summary: summaryDraft(text), source };
  }
}

function* stepRows(parts: JsonObject[], details: ReplyDetails, source: Source): Iterable<Row> {
  const said = parts.flatMap(replyParts);
  if (!details.usage && said.length === 0) return;
  const tools = parts.filter(({ type }) => type === 'tool');
  yield { type: 'reply', content: [messageOf('assistant', said)], details, source };
  yield { type: 'input', content: [messageOf('user', tools.map(resultPart))], source };
  for (const { tool, callID, state } of tools) {
    const toolCallId = asString(callID);
    const { status, input, metadata, time } = asObject(state);
    // A sub-agent is a session of its own.
    const sessionId = asString(asObject(metadata).sessionId);
    const title = asString(asObject(input).description) || 'Sub-agent';
    if (tool === 'task' && (sessionId || status === 'completed'))
      yield { type: 'launch', launch: { threadId: sessionId || toolCallId, toolCallId, title }, source };
    const timeMs = asTimeMs(asObject(time).compacted);
    if (timeMs) yield { type: 'clearing', timeMs, toolCallId, source };
  }
}

function messageOf(role: string, content: JsonObject[]): Message {
  return { shape: anthropic, body: { role, content } };
}

/** Its output held the reasoning until 2026, and the total tells which. Files from before there was a total have each provider's own count. */
function billOf({ tokens, cost }: JsonObject, model: string): Bill {
  const { input, output, reasoning, total, cache } = asObject(tokens);
  const { read: cacheRead = 0, write: cacheWrite } = asObject(cache);
  const beside = { cache: true, reasoning: total !== undefined || traitsOf(model).provider !== 'openai' };
  const counts = { input, output, reasoning, total, cacheRead, cacheWrite };
  return { ...usageOf(counts, beside), statedUsd: asAmount(cost) };
}

// OpenCode's parts, as Anthropic's.

function inputParts(part: JsonObject): JsonObject[] {
  if (part.type === 'text') return part.ignored ? [] : [part];
  const mime = asString(part.mime);
  // A text file or a folder is sent as a text part beside this one.
  if (part.type !== 'file' || mime === 'text/plain' || mime === 'application/x-directory') return [];
  const data = asString(part.url).startsWith('data:') ? part.url : '';
  return [
    { type: mime.startsWith('image/') ? 'image' : 'document', source: { data, url: data ? '' : part.url } },
  ];
}

function replyParts(part: JsonObject): JsonObject[] {
  if (part.type === 'text') return [part];
  if (part.type === 'reasoning') return [{ type: 'thinking', thinking: part.text }];
  if (part.type !== 'tool') return [];
  return [{ type: 'tool_use', id: part.callID, name: part.tool, input: asObject(part.state).input }];
}

function resultPart({ callID, state }: JsonObject): JsonObject {
  const { status, output, error, attachments, metadata } = asObject(state);
  const content = [
    { type: 'text', text: asString(output ?? error) },
    ...asObjects(attachments).flatMap(inputParts),
  ];
  const isError = status === 'error' || asCount(asObject(metadata).exit) > 0;
  return { type: 'tool_result', tool_use_id: callID, is_error: isError, content };
}
