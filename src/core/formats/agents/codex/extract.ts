import {
  asCount,
  asKeyword,
  asNumber,
  asObject,
  asObjects,
  asString,
  asTimeMs,
  isObject,
  type JsonObject,
} from '../../../basics/json';
import { readOpenAiUsage } from '../../../messages/openai-usage';
import type { Source } from '../../../model/block';
import type { Bill } from '../../reader/bills';
import type { TraceRecord } from '../../reader/format';

/** What is taken from one record of a rollout. */
export interface Row {
  source: Source;
  timeMs: number | null;
  /** Its number in the file, by which a fork names where it starts. */
  ordinal: number | undefined;
  /** The window's size, where the record states it. Else 0. */
  windowTokens: number;
  content: Content;
}

/** Items stay as they were written, since their sizes depend on the model, which an earlier record names. */
export type Content =
  | { type: 'item'; item: JsonObject }
  | { type: 'compaction'; items: JsonObject[]; summary: string }
  | Header
  | Count
  | { type: 'usage'; bill: Bill; model: string; responseId: string }
  | { type: 'turn'; model: string; workingFolder: string; settings: Record<string, unknown> }
  | { type: 'turnStart'; turnId: string }
  | { type: 'turnEnd' }
  | { type: 'rollBack'; turnCount: number }
  | { type: 'title'; title: string }
  | { type: 'launch'; agentId: string; toolCallId: string }
  | { type: 'nothing' };

export interface Header {
  type: 'header';
  id: string;
  isFork: boolean;
  /** For a fork that holds no copy of its history: where that is. */
  base: { parentId: string; endOrdinal: number } | undefined;
  workingFolder: string;
  clientVersion: string | undefined;
  instructions: string;
  agentName: string;
}

/** The last call's bill, with the run's totals so far. */
export interface Count {
  type: 'count';
  bill: Bill;
  totalTokens: unknown;
  totalInputTokens: number;
}

const ITEM_TYPE = /^(?:message|reasoning|\w+_call|\w+_output)$/;
const NOTHING: Content = { type: 'nothing' };

export function extractRows({ value, source }: TraceRecord): Row[] {
  const record = asObject(value);
  const payload = asObject(record.payload);
  const type = asKeyword(record.type);
  const stated =
    type === 'event_msg' ? (asObject(payload.info).model_context_window ?? payload.model_context_window) : 0;
  return [
    {
      source,
      timeMs: asTimeMs(record.timestamp),
      ordinal: asNumber(record.ordinal),
      windowTokens: asCount(stated),
      // The layout of 2025 has no envelope around an item.
      content: contentOf(type, payload) ?? (ITEM_TYPE.test(type) ? { type: 'item', item: record } : NOTHING),
    },
  ];
}

function contentOf(type: string, payload: JsonObject): Content | undefined {
  switch (type) {
    case 'response_item':
      return { type: 'item', item: payload };
    case 'event_msg':
      return eventOf(payload);
    case 'session_meta':
      return headerOf(payload);
    case 'turn_context':
      return turnOf(payload);
    case 'compacted':
      return {
        type: 'compaction',
        items: asObjects(payload.replacement_history),
        summary: asString(payload.message),
      };
    case 'token_usage_record':
      return {
        type: 'usage',
        bill: billOf(payload.usage),
        model: asString(payload.model),
        responseId: asString(payload.response_id),
      };
    default:
      return undefined;
  }
}

function eventOf(event: JsonObject): Content {
  switch (event.type) {
    case 'token_count':
      return countOf(asObject(event.info));
    case 'thread_settings_applied':
      return {
        type: 'turn',
        model: '',
        workingFolder: '',
        settings: { service_tier: asObject(event.thread_settings).service_tier },
      };
    case 'thread_rolled_back':
      return { type: 'rollBack', turnCount: asCount(event.num_turns) };
    case 'task_started':
      return { type: 'turnStart', turnId: asString(event.turn_id) };
    case 'task_complete':
    case 'turn_aborted':
      return { type: 'turnEnd' };
    case 'thread_name_updated':
      return { type: 'title', title: asString(event.thread_name) };
    default:
      return launchOf(asObject(event.item ?? event));
  }
}

function launchOf(activity: JsonObject): Content {
  if (activity.kind !== 'started' || typeof activity.agent_thread_id !== 'string') return NOTHING;
  return {
    type: 'launch',
    agentId: activity.agent_thread_id,
    toolCallId: asString(activity.event_id ?? activity.id),
  };
}

function headerOf(meta: JsonObject): Header {
  const base = meta.history_base;
  return {
    type: 'header',
    id: asString(meta.id),
    isFork: Boolean(meta.forked_from_id ?? base),
    base: isObject(base)
      ? { parentId: asString(base.thread_id), endOrdinal: asCount(base.end_ordinal_exclusive) }
      : undefined,
    workingFolder: asString(meta.cwd),
    clientVersion: asString(meta.cli_version) || undefined,
    instructions: asString(asObject(meta.base_instructions).text),
    agentName: [meta.agent_role, meta.agent_path ?? meta.agent_nickname]
      .map(asString)
      .filter(Boolean)
      .join(': '),
  };
}

function turnOf(turn: JsonObject): Content {
  const settings: Record<string, unknown> = { 'reasoning.effort': turn.effort };
  if ('service_tier' in turn) settings.service_tier = turn.service_tier;
  return { type: 'turn', model: asString(turn.model), workingFolder: asString(turn.cwd), settings };
}

function countOf(info: JsonObject): Count {
  const { total_tokens: totalTokens, input_tokens: inputTokens } = asObject(info.total_token_usage);
  return {
    type: 'count',
    bill: billOf(info.last_token_usage),
    totalTokens,
    totalInputTokens: asCount(inputTokens),
  };
}

function billOf(value: unknown): Bill {
  const counts = asObject(value);
  return readOpenAiUsage({
    input_tokens: counts.input_tokens,
    output_tokens: counts.output_tokens,
    input_tokens_details: {
      cached_tokens: counts.cached_input_tokens,
      cache_write_tokens: counts.cache_write_input_tokens,
    },
    output_tokens_details: { reasoning_tokens: counts.reasoning_output_tokens },
  });
}
