import type { TraceBuilder } from '../reader/builder';
import { Conversation } from '../reader/conversation';
import type { Format, TraceRecord } from '../reader/format';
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
import { asToolOutput, MessageList } from '../logs/message-list';
import { frameworkShape } from '../../messages/frameworks/shape';

/** Its templates open a command's output with the exit status, as a tag or as JSON. */
const RETURN_CODE = /^\s*(?:<returncode>|\{\s*"returncode": )(-?\d+)/;

function returnCodeOf({ content, output }: JsonObject): string | undefined {
  return RETURN_CODE.exec(asString(asObjects(content)[0]?.text ?? content ?? output))?.[1];
}

function readMessage(list: MessageList, { value, source }: TraceRecord): void {
  const message = asObject(value);
  // The agent notes its own end as a message, which it never sends.
  if (message.role === 'exit') return;
  const code = returnCodeOf(message);
  if (code === undefined || frameworkShape.roleOf(message) === 'assistant') list.add(message, source);
  else list.addInput(message, source, asToolOutput(code !== '0'));
}

function isRun(value: unknown): boolean {
  const { trajectory_format: format, messages } = asObject(value);
  return asString(format).startsWith('mini-swe-agent') && Array.isArray(messages);
}

function readRun(builder: TraceBuilder, record: TraceRecord): void {
  const { info, instance_id, trajectory_format } = asObject(record.value);
  if (!builder.offerRun(record.source.byteOffset, asText(instance_id))) return;
  const { config, model_stats: stats } = asObject(info);
  const list = new MessageList(new Conversation(builder));
  list.conversation.model = asString(asObject(asObject(config).model).model_name);
  builder.trace.title = asString(instance_id) || null;
  for (const item of trajectory_format ? itemsAt(record, 'messages') : itemsOrSelf(record))
    readMessage(list, item);
  builder.stateTotal({ costUsd: asAmount(asObject(stats).instance_cost) });
}

export const miniSweAgent: Format = {
  id: 'mini-swe-agent',
  name: 'mini-swe-agent',
  recognises: (value) =>
    isRun(firstItem(value)) ||
    asObjects(asArray(value).slice(0, 6)).some((message) => message.role === 'user' && returnCodeOf(message)),
  nearMiss: (value) => (asObject(value).trajectory_format ? 'it has no "messages"' : undefined),
  createReader: (builder) => ({
    read(record) {
      for (const run of isRun(firstItem(record.value)) ? itemsOrSelf(record) : [record])
        readRun(builder, run);
    },
  }),
};
