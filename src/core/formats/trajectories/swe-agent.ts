import { MAIN_THREAD, type TraceBuilder } from '../reader/builder';
import { Conversation } from '../reader/conversation';
import type { Format, TraceRecord } from '../reader/format';
import {
  asAmount,
  asArray,
  asCount,
  asObject,
  asObjects,
  asString,
  decoded,
  type JsonObject,
} from '../../basics/json';
import { itemsAt } from '../reader/parts';
import { Exchanges } from '../logs/exchanges';
import { locatorOf } from '../logs/request-lines';
import { asToolOutput, MessageList } from '../logs/message-list';
import { frameworkShape } from '../../messages/frameworks/shape';

/** A list of messages that a step holds. */
interface Listed {
  messages: JsonObject[];
  step: TraceRecord;
}

const isReply = ({ role, is_demo }: JsonObject): boolean => role === 'assistant' && !is_demo;

/** Without function calling, a command's output is sent under the user's name. */
function messagesOf(step: TraceRecord): JsonObject[] {
  const { query, messages } = asObject(step.value);
  const all = asObjects(query ?? messages).filter(({ role }) => role);
  const firstReply = all.findIndex(isReply);
  all.forEach((message, index) => {
    if (firstReply >= 0 && index > firstReply && message.role === 'user') message.role = 'tool';
    // `messages` shares its entries with the history, so its cache markers are those of the run's end.
    if (!query) for (const holder of [message, ...asObjects(message.content)]) delete holder.cache_control;
  });
  return all;
}

/**
 * Steps show what was sent after the history processors have shortened it. `query` is the step's own
 * request. `messages`, in 1.0, is the list after the step, and so the request of the next.
 */
function readSteps(builder: TraceBuilder, steps: Listed[], model: string, isAfterStep: boolean): void {
  const exchanges = new Exchanges(builder);
  const thread = builder.addThread(MAIN_THREAD);
  const [first] = steps;
  const opening = first?.messages.slice(0, first.messages.findLastIndex(isReply)) ?? [];
  const lists = first && isAfterStep ? [{ ...first, messages: opening }, ...steps] : steps;
  steps.forEach(({ step: own }, index) => {
    const { messages, step } = lists[index] as Listed;
    const next = lists[index + 1];
    const reply = next?.messages.findLast(isReply);
    exchanges.add({
      request: { messages },
      shape: frameworkShape,
      reply: {
        ...frameworkShape.response({}),
        id: `step-${index + 1}`,
        messages: [reply ?? { role: 'assistant', content: asString(asObject(own.value).response) }],
      },
      model,
      source: own.source,
      locate: locatorOf(step),
      locateReply: locatorOf(next && reply ? next.step : own),
      thread,
      isFromFramework: true,
    });
  });
}

/** Older versions keep only the whole conversation. */
function readHistory(builder: TraceBuilder, history: TraceRecord[], model: string): void {
  const list = new MessageList(new Conversation(builder));
  list.conversation.model = model;
  for (const { value, source } of history) {
    const message = asObject(value);
    if (isReply(message)) list.add(message, source);
    else
      list.addInput(message, source, list.conversation.thread.calls.length > 0 ? asToolOutput() : undefined);
  }
}

export const sweAgent: Format = {
  id: 'swe-agent',
  name: 'SWE-agent',
  recognises(value) {
    const { trajectory, history } = asObject(value);
    return Array.isArray(trajectory) && 'role' in asObject(asArray(history)[0]);
  },
  nearMiss: (value) =>
    'observation' in asObject(asArray(asObject(value).trajectory)[0])
      ? 'it has no "history" of messages'
      : undefined,
  createReader: (builder) => ({
    read(record) {
      const run = asObject(record.value);
      // A message or a step comes alone when its text is read back.
      if (run.role) return readHistory(builder, [record], '');
      if (!run.trajectory)
        return readSteps(builder, [{ messages: messagesOf(record), step: record }], '', false);
      if (!builder.offerRun(record.source.byteOffset, asString(run.environment))) return;
      builder.trace.title = asString(run.environment) || null;
      // Its count of output leaves out tool calls, so only the input and the cost are held against ours.
      const stats = asObject(asObject(run.info).model_stats);
      builder.stateTotal({ inputTokens: asCount(stats.tokens_sent), costUsd: asAmount(stats.instance_cost) });
      const model = asString(asObject(asObject(asObject(decoded(run.replay_config)).agent).model).name);
      const steps = itemsAt(record, 'trajectory')
        .map((step) => ({ messages: messagesOf(step), step }))
        .filter(({ messages }) => messages.length > 0);
      if (steps[0]) readSteps(builder, steps, model, !asObject(steps[0].step.value).query);
      else readHistory(builder, itemsAt(record, 'history'), model);
    },
  }),
};
