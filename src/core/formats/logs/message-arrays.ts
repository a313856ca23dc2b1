import { defineFormat, type TraceRecord } from '../reader/format';
import { problemAt, type Rows } from '../reader/run-facts';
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
import { inputRow, messageRow, type ListRow } from './list-rows';
import { linkMessageList } from './message-list';
import { isMessage, frameworkShape } from '../../messages/frameworks/shape';

const LIST_KEYS = ['messages', 'traj', 'conversations', 'conversation', 'history', 'items', 'data'];
/** A guess: a list may open with an item or two that are no messages. */
const MOST_TRIED_ITEMS = 3;

const isList = (value: unknown): boolean => asArray(value).slice(0, MOST_TRIED_ITEMS).some(isMessage);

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

function* runRows(record: TraceRecord, path: string[]): Rows<ListRow> {
  const run = asObject(record.value);
  yield { type: 'model', model: asString(run.model) };
  yield { type: 'tools', tools: toolsIn(run.tools), source: lineAt(record, 'tools') };
  for (const message of messagesIn(run.system, 'system')) yield inputRow(message, lineAt(record, 'system'));
  for (const { value, source } of inOrder(itemsAt(record, ...path), run)) {
    if (isMessage(value) || asObject(value).role) yield messageRow(asObject(value), source);
    else yield problemAt(source, 'This is no message, and was skipped.');
  }
  const { source } = partAt(record, 'choices', 0, 'message');
  yield { type: 'stored-response', response: shapeOfResponse(run, openAiChat).response(run), source };
}

function extract(record: TraceRecord): Rows<ListRow> {
  const { value, source } = record;
  if (isMessage(value) || asObject(value).role) return [messageRow(asObject(value), source)];
  return (listPath(value) || !Array.isArray(value) ? [record] : itemsAt(record)).map((run) => {
    const path = listPath(run.value);
    if (!path) return problemAt(run.source, 'This holds no messages, and was skipped.');
    return { fact: 'run', source: run.source, title: titleOf(run, path), rows: runRows(run, path) };
  });
}

/** Lists of messages in which each reply implies a call: one list, a file of many, or a message a line. */
export const messageArrays = defineFormat({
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
  extract,
  createLinker: linkMessageList,
});
