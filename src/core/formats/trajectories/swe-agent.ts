import { MAIN_THREAD, type TraceBuilder } from '../reader/builder';
import type { Thread } from '../../model/trace';
import { defineFormat, type Linker, type TraceRecord } from '../reader/format';
import type { Rows } from '../reader/run-facts';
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
import type { Exchange } from '../logs/exchange-bodies';
import { asToolOutput, inputRow, messageRow, type ListRow } from '../logs/list-rows';
import { linkMessageList, type MessageList } from '../logs/message-list';
import { frameworkShape } from '../../messages/frameworks/shape';

type Row = Exchange | ListRow;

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
function stepRows(steps: Listed[], model: string, isAfterStep: boolean): Exchange[] {
  const [first] = steps;
  const opening = first?.messages.slice(0, first.messages.findLastIndex(isReply)) ?? [];
  const lists = first && isAfterStep ? [{ ...first, messages: opening }, ...steps] : steps;
  return steps.map(({ step: own }, index) => {
    const { messages, step } = lists[index] as Listed;
    const next = lists[index + 1];
    const reply = next?.messages.findLast(isReply);
    return {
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
      isFromFramework: true,
    };
  });
}

/** Older versions keep only the whole conversation. */
function historyRows(history: TraceRecord[]): ListRow[] {
  const firstReply = history.findIndex(({ value }) => isReply(asObject(value)));
  return history.map(({ value, source }, index) => {
    const message = asObject(value);
    if (isReply(message)) return messageRow(message, source);
    return inputRow(message, source, firstReply >= 0 && index > firstReply ? asToolOutput() : undefined);
  });
}

function* runRows(record: TraceRecord): Rows<Row> {
  const run = asObject(record.value);
  const stats = asObject(asObject(run.info).model_stats);
  yield { fact: 'title', title: asString(run.environment) };
  // Its count of output leaves out tool calls, so only the input and the cost are compared with ours.
  yield {
    fact: 'total',
    total: { inputTokens: asCount(stats.tokens_sent), costUsd: asAmount(stats.instance_cost) },
  };
  const model = asString(asObject(asObject(asObject(decoded(run.replay_config)).agent).model).name);
  const steps = itemsAt(record, 'trajectory')
    .map((step) => ({ messages: messagesOf(step), step }))
    .filter(({ messages }) => messages.length > 0);
  if (steps[0]) yield* stepRows(steps, model, !asObject(steps[0].step.value).query);
  else yield* [{ type: 'model', model } as const, ...historyRows(itemsAt(record, 'history'))];
}

function extract(record: TraceRecord): Rows<Row> {
  const { role, trajectory, environment } = asObject(record.value);
  // A message or a step comes alone when its text is read back.
  if (role) return historyRows([record]);
  if (!trajectory) return stepRows([{ messages: messagesOf(record), step: record }], '', false);
  return [{ fact: 'run', source: record.source, title: asString(environment), rows: runRows(record) }];
}

/** A run has either steps or a history, and one thread. */
function createLinker(builder: TraceBuilder): Linker<Row> {
  const exchanges = new Exchanges(builder);
  let thread: Thread | undefined;
  let list: MessageList | undefined;
  return {
    link(row) {
      if ('request' in row) exchanges.add({ ...row, thread: (thread ??= builder.addThread(MAIN_THREAD)) });
      else (list ??= linkMessageList(builder)).link(row);
    },
  };
}

export const sweAgent = defineFormat({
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
  extract,
  createLinker,
});
