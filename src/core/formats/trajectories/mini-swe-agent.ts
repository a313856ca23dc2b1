import { defineFormat, type TraceRecord } from '../reader/format';
import type { Rows } from '../reader/run-facts';
import {
  asAmount,
  asArray,
  asObject,
  asObjects,
  asString,
  asText,
  firstItem,
  type JsonObject,
} from '../../basics/json';
import { itemsAt, itemsOrSelf } from '../reader/parts';
import { asToolOutput, inputRow, messageRow, type ListRow } from '../logs/list-rows';
import { linkMessageList } from '../logs/message-list';
import { frameworkShape } from '../../messages/frameworks/shape';

/** A guess: the system prompt, the task and two steps, of which the first may be malformed. */
const OPENING_MESSAGES = 6;
/** Its templates open a command's output with the exit status, as a tag or as JSON. */
const RETURN_CODE = /^\s*(?:<returncode>|\{\s*"returncode": )(-?\d+)/;

function returnCodeOf({ content, output }: JsonObject): string | undefined {
  return RETURN_CODE.exec(asString(asObjects(content)[0]?.text ?? content ?? output))?.[1];
}

function rowsOfMessage({ value, source }: TraceRecord): ListRow[] {
  const message = asObject(value);
  // The agent notes its own end as a message, which it never sends.
  if (message.role === 'exit') return [];
  const code = returnCodeOf(message);
  const isOutput = code !== undefined && frameworkShape.roleOf(message) !== 'assistant';
  return [isOutput ? inputRow(message, source, asToolOutput(code !== '0')) : messageRow(message, source)];
}

function isRun(value: unknown): boolean {
  const { trajectory_format: format, messages } = asObject(value);
  return asString(format).startsWith('mini-swe-agent') && Array.isArray(messages);
}

function* runRows(record: TraceRecord): Rows<ListRow> {
  const { info, instance_id, trajectory_format } = asObject(record.value);
  const { config, model_stats: stats } = asObject(info);
  yield { fact: 'title', title: asString(instance_id) };
  yield { fact: 'total', total: { costUsd: asAmount(asObject(stats).instance_cost) } };
  yield { type: 'model', model: asString(asObject(asObject(config).model).model_name) };
  yield* (trajectory_format ? itemsAt(record, 'messages') : itemsOrSelf(record)).flatMap(rowsOfMessage);
}

export const miniSweAgent = defineFormat<ListRow>({
  id: 'mini-swe-agent',
  name: 'mini-swe-agent',
  recognises: (value) =>
    isRun(firstItem(value)) ||
    asObjects(asArray(value).slice(0, OPENING_MESSAGES)).some(
      (message) => message.role === 'user' && returnCodeOf(message),
    ),
  nearMiss: (value) => (asObject(value).trajectory_format ? 'it has no "messages"' : undefined),
  extract: (record) =>
    (isRun(firstItem(record.value)) ? itemsOrSelf(record) : [record]).map((run) => ({
      fact: 'run',
      source: run.source,
      title: asText(asObject(run.value).instance_id),
      rows: runRows(run),
    })),
  createLinker: linkMessageList,
});
