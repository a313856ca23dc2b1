import type { TraceBuilder } from '../reader/builder';
import { Conversation } from '../reader/conversation';
import type { Format, TraceRecord } from '../reader/format';
import {
  asArray,
  asObject,
  asObjects,
  asString,
  asText,
  firstItem,
  type JsonObject,
} from '../../basics/json';
import { itemsAt, lineAt, partAt } from '../reader/parts';
import { openAiChat, shapeOfResponse } from '../../messages';
import { messagesIn, toolsIn } from '../../messages/frameworks/bodies';
import { MessageList } from './message-list';
import { isMessage, frameworkShape } from '../../messages/frameworks/shape';

const LIST_KEYS = ['messages', 'traj', 'conversations', 'conversation', 'history', 'items', 'data'];

const isList = (value: unknown): boolean => asArray(value).slice(0, 3).some(isMessage);

/** The path to a run's messages. Undefined where the value is no run. */
function listPath(run: unknown): string[] | undefined {
  if (isList(run)) return [];
  const key = LIST_KEYS.find((name) => isList(asObject(run)[name]));
  return key === undefined ? undefined : [key];
}

function titleOf(run: TraceRecord, path: string[]): string {
  const { task_id, instance_id, trial } = asObject(run.value);
  const messages = asObjects(path[0] === undefined ? run.value : asObject(run.value)[path[0]]);
  const opening = messages.find((message) => frameworkShape.roleOf(message) === 'user');
  const [draft] = opening ? frameworkShape.messageDrafts(opening, { toolCall: () => undefined }) : [];
  const task = task_id === undefined ? '' : `Task ${asText(task_id)}`;
  const name = asText(instance_id ?? task) + (trial === undefined ? '' : `, trial ${asText(trial)}`);
  return [name, draft?.text].filter(Boolean).join(': ');
}

/** OpenAI lists stored items newest first, unless asked otherwise. */
function inOrder(items: TraceRecord[], run: JsonObject): TraceRecord[] {
  if (run.object !== 'list') return items;
  const roles = items.map(({ value }) => frameworkShape.roleOf(asObject(value)));
  const opens = (role?: string): boolean => role === 'user' || role === 'system';
  const isResultFirst = roles.includes('tool') && roles[roles.indexOf('tool') - 1] !== 'assistant';
  return opens(roles.at(-1)) && (!opens(roles[0]) || isResultFirst) ? items.reverse() : items;
}

function readRun(builder: TraceBuilder, record: TraceRecord, path: string[]): void {
  const run = asObject(record.value);
  const list = new MessageList(new Conversation(builder));
  const { conversation } = list;
  conversation.model = asString(run.model);
  list.addTools(toolsIn(run.tools), lineAt(record, 'tools'));
  for (const message of messagesIn(run.system, 'system')) list.addInput(message, lineAt(record, 'system'));
  for (const { value, source } of inOrder(itemsAt(record, ...path), run)) {
    if (isMessage(value) || asObject(value).role) list.add(asObject(value), source);
    else builder.addProblem(source, 'This is no message, and was skipped.');
  }
  // The response that is stored with the messages answers all of them, and the usage is that of the last call.
  const response = shapeOfResponse(run, openAiChat).response(run);
  const last = conversation.thread.calls.at(-1);
  if (!last || response.messages.length > 0 || (response.usage && !list.isAnswered)) {
    const { source } = partAt(record, 'choices', 0, 'message');
    list.addReply(response.messages, source, response);
  } else if (response.usage) conversation.bill(last, response);
}

/** Lists of messages in which each reply implies a call: one list, a file of many, or a message a line. */
export const messageArrays: Format = {
  id: 'messages',
  name: 'Message list',
  recognises: (value) =>
    listPath(value) !== undefined ||
    listPath(asArray(value)[0]) !== undefined ||
    (isMessage(value) && 'role' in asObject(value)),
  nearMiss(value) {
    const { messages } = firstItem(value);
    if (Array.isArray(messages) && messages.length === 0) return 'its "messages" is empty';
    const message = firstItem(messages ?? value);
    if ('role' in message) return 'its messages have no "content", or a role that no model takes';
    return messages !== undefined || 'content' in message ? 'its messages have no "role"' : undefined;
  },
  createReader(builder) {
    let lines: MessageList | undefined;
    return {
      read(record) {
        const { value, source } = record;
        if (isMessage(value) || asObject(value).role)
          return (lines ??= new MessageList(new Conversation(builder))).add(asObject(value), source);
        for (const run of listPath(value) || !Array.isArray(value) ? [record] : itemsAt(record)) {
          const path = listPath(run.value);
          if (!path) builder.addProblem(run.source, 'This holds no messages, and was skipped.');
          else if (builder.offerRun(run.source.byteOffset, titleOf(run, path))) readRun(builder, run, path);
        }
      },
    };
  },
};
