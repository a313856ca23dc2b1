import { Conversation } from '../reader/conversation';
import type { Format, TraceRecord } from '../reader/format';
import { asObject, asObjects, asString, asText, type JsonObject } from '../../basics/json';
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

export const miniSweAgent: Format = {
  id: 'mini-swe-agent',
  name: 'mini-swe-agent',
  recognises: (value) =>
    Array.isArray(value)
      ? asObjects(value.slice(0, 6)).some((message) => message.role === 'user' && returnCodeOf(message))
      : asString(asObject(value).trajectory_format).startsWith('mini-swe-agent') &&
        Array.isArray(asObject(value).messages),
  nearMiss: (value) => (asObject(value).trajectory_format ? 'it has no "messages"' : undefined),
  createReader: (builder) => ({
    read(record) {
      const { info, instance_id, trajectory_format } = asObject(record.value);
      if (!builder.offerRun(record.source.byteOffset, asText(instance_id))) return;
      const list = new MessageList(new Conversation(builder));
      list.conversation.model = asString(asObject(asObject(asObject(info).config).model).model_name);
      builder.trace.title = asString(instance_id) || null;
      for (const item of trajectory_format ? itemsAt(record, 'messages') : itemsOrSelf(record))
        readMessage(list, item);
    },
  }),
};
