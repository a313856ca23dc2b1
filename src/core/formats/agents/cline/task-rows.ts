import {
  asAmount,
  asArray,
  asCount,
  asNumber,
  asObject,
  asString,
  asTimeMs,
  decoded,
  type JsonObject,
} from '../../../basics/json';
import { partsOf } from '../../../messages/drafts';
import { summaryDraft } from '../../../messages/injected-text';
import type { Source } from '../../../model/block';
import type { Content } from '../../reader/conversation-rows';
import type { TraceRecord } from '../../reader/format';
import { contentOfParts, isReply } from './content';

// The items of a task's three files: the messages, the entries of the chat view, and Cline's later edits.
// From Cline 3.89 and Roo Code 3.54.

/** One request's counts. Whether `input` holds the cache depends on the provider and the version. */
export interface Counts {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** A message gives only the sum of the two, in `cacheRead`. */
  isCacheSummed?: boolean;
  costUsd: number;
}

export interface ModelInfo {
  model: string;
  provider: string;
}

export interface TaskMessage extends ModelInfo {
  type: 'message';
  isReply: boolean;
  parts: Content[];
  counts?: Counts;
  workingFolder?: string;
  /** Roo Code's: a summary or a marker of truncation, with the id that the chat view knows it by. */
  cut?: { kind: 'summary' | 'fresh-start' | 'marker'; id: string };
  /** The marker that hides it. */
  truncatedBy?: string;
  timeMs: number | null;
  source: Source;
}

export interface ViewEntry extends ModelInfo {
  type: 'entry';
  /** `uncalled` is a bill whose requests are in no file: a sub-agent's, or those that a checkpoint undid. */
  kind: 'request' | 'finish' | 'uncalled' | 'cut' | 'other';
  counts: Counts;
  cutId: string;
  /** The index of the newest message when it was written. */
  lastIndex: number | undefined;
  /** The last of the messages that Cline left out from then on. */
  deletedUpTo: number;
  /** Its text as a message, for where the messages' own file is missing. */
  shown: () => TaskMessage | undefined;
  isRoo: boolean;
  timeMs: number | null;
  source: Source;
}

export interface Edit {
  type: 'edit';
  messageIndex: number;
  partIndex: number;
  text: string;
  timeMs: number;
  source: Source;
}

export type Row = TaskMessage | ViewEntry | Edit;

const KINDS = new Map<unknown, ViewEntry['kind']>([
  ['api_req_started', 'request'],
  ['api_req_finished', 'finish'],
  ['deleted_api_reqs', 'uncalled'],
  ['api_req_deleted', 'uncalled'],
  ['subagent_usage', 'uncalled'],
  ['condense_context', 'cut'],
  ['sliding_window_truncation', 'cut'],
]);
const SHOWN_REPLIES = new Set<unknown>(['text', 'completion_result']);
const WORKING_FOLDER = /^# Current Work(?:ing|space) Directory \((.+)\) Files/m;

export function isViewEntry({ type, ts, say, ask }: JsonObject): boolean {
  return (type === 'say' || type === 'ask') && ts !== undefined && typeof (say ?? ask) === 'string';
}

export function environmentOf({ content }: JsonObject): string {
  return asString(
    partsOf(content).findLast(({ text }) => asString(text).includes('<environment_details>'))?.text,
  );
}

export function extractTaskRows({ value, source }: TraceRecord): Row[] {
  if (Array.isArray(value)) return editsOf(value, source);
  const item = asObject(value);
  if (item.role) return [messageOf(item, source)];
  return isViewEntry(item) ? [entryOf(item, source)] : [];
}

function messageOf(message: JsonObject, source: Source): TaskMessage {
  const { isSummary, isTruncationMarker, metrics } = message;
  const environment = environmentOf(message);
  const info = modelInfoOf(message);
  const kind = isTruncationMarker ? 'marker' : isReply(message) ? 'summary' : 'fresh-start';
  const { prompt, completion, cached } = asObject(asObject(metrics).tokens);
  const counts = countsOf({
    tokensIn: prompt,
    tokensOut: completion,
    cacheReads: cached,
    cost: asObject(metrics).cost,
  });
  const summary = partsOf(message.content).map(({ text }) => asString(text));
  return {
    type: 'message',
    isReply: isReply(message) && !isSummary && !isTruncationMarker,
    parts: isSummary
      ? [[summaryDraft(summary.join('\n').trim())]]
      : contentOfParts(message, `call-${source.byteOffset}`),
    ...info,
    // Roo Code names the model only to the model itself.
    model: info.model || (/<model>([^<]+)<\/model>/.exec(environment)?.[1] ?? ''),
    counts: metrics ? { ...counts, isCacheSummed: true } : undefined,
    workingFolder: WORKING_FOLDER.exec(environment)?.[1],
    cut:
      isSummary || isTruncationMarker
        ? { kind, id: asString(message.condenseId ?? message.truncationId) }
        : undefined,
    truncatedBy: asString(message.truncationParent),
    timeMs: asTimeMs(message.ts),
    source,
  };
}

function entryOf(entry: JsonObject, source: Source): ViewEntry {
  const kind = KINDS.get(entry.say) ?? 'other';
  const cut = asObject(entry.contextCondense ?? entry.contextTruncation);
  const fields = kind === 'other' ? {} : { ...asObject(decoded(entry.text)), ...cut };
  const { conversationHistoryIndex: lastIndex, conversationHistoryDeletedRange: range } = entry;
  return {
    type: 'entry',
    kind,
    counts: countsOf(fields),
    cutId: asString(cut.condenseId ?? cut.truncationId),
    lastIndex: asNumber(lastIndex),
    deletedUpTo: asCount(asArray(range)[1]),
    ...modelInfoOf(entry),
    shown() {
      if (kind === 'request')
        return messageOf(
          { role: 'user', content: requestParts(asString(fields.request)), ts: entry.ts },
          source,
        );
      return SHOWN_REPLIES.has(entry.say) && entry.text
        ? messageOf({ role: 'assistant', content: entry.text }, source)
        : undefined;
    },
    isRoo: 'apiProtocol' in fields,
    timeMs: asTimeMs(entry.ts),
    source,
  };
}

/** The chat view joins the parts of a request's newest message. */
function requestParts(text: string): JsonObject[] {
  return text
    .split(/(?=<environment_details>)/)
    .flatMap((piece) => (piece ? { type: 'text', text: piece } : []));
}

function countsOf({ tokensIn, tokensOut, cacheReads, cacheWrites, cost }: JsonObject): Counts {
  const [cacheRead, cacheWrite] = [asCount(cacheReads), asCount(cacheWrites)];
  return {
    input: asCount(tokensIn),
    output: asCount(tokensOut),
    cacheRead,
    cacheWrite,
    costUsd: asAmount(cost),
  };
}

function modelInfoOf({ modelInfo }: JsonObject): ModelInfo {
  const { modelId, providerId } = asObject(modelInfo);
  return { model: asString(modelId), provider: asString(providerId) };
}

/** `[message, [kind, [[part, [[time, 'text', [text]], …]], …]]]` */
function editsOf([messageIndex, changes]: unknown[], source: Source): Edit[] {
  return asArray(asArray(changes)[1]).flatMap((entry) => {
    const [partIndex, updates] = asArray(entry);
    return asArray(updates).map((update): Edit => {
      const [time, , texts] = asArray(update);
      const place = { messageIndex: asCount(messageIndex), partIndex: asCount(partIndex) };
      return {
        type: 'edit',
        ...place,
        text: asString(asArray(texts)[0]),
        timeMs: Number(asTimeMs(time)),
        source,
      };
    });
  });
}
