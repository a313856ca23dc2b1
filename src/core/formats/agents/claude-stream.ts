import type { Source } from '../../model/block';
import type { Call, StatedTotal, Usage } from '../../model/trace';
import { plainModelName } from '../../providers/models';
import type { TraceBuilder } from '../reader/builder';
import { nodeRowOf } from './claude-code/extract';
import { Session } from './claude-code/session';
import { statedTotalOf } from './claude-code/stated-total';
import { Transcript } from './claude-code/transcript';
import { defineFormat, type Linker, type TraceRecord } from '../reader/format';
import { bySession } from '../reader/sessions';
import { asCount, asObject, asString, isObject, type JsonObject } from '../../basics/json';
import { readAnthropicBill } from '../../messages/anthropic-usage';

const TYPES = new Set(['system', 'assistant', 'user']);

/** What `claude -p` prints as `stream-json`, or as one list with `json` and `--verbose`. The Agent SDK yields the same. */
const streams = defineFormat({
  id: 'claude-stream-json',
  name: 'Claude Code stream-json',
  recognises: (value) =>
    isObject(value) && typeof value.session_id === 'string' && TYPES.has(asString(value.type)),
  nearMiss: (value) =>
    asObject(value).type === 'result' && asObject(value).session_id
      ? 'it holds only the result, not the messages. Run claude with --output-format stream-json --verbose'
      : undefined,
  extract,
  createLinker: (builder) => new StreamLinker(builder),
});

export const claudeStream = bySession(streams, () => ({
  sessionOf: (line) => asString(line.session_id),
  isReply: ({ type }) => type === 'assistant',
}));

type Row = { type: 'start'; cwd: string; version: string } | MessageRow | ResultRow;

/** A transcript's record, but for what only the lines before it tell. */
interface MessageRow {
  type: 'message';
  source: Source;
  /** The tool call that started its thread. */
  launchId: string;
  record: JsonObject;
}

interface ResultRow {
  type: 'result';
  total: StatedTotal;
  /** Of the main thread's calls since the last result. */
  usage: Usage | null;
  windowsByModel: Map<string, number>;
}

function extract({ value, source }: TraceRecord): Row[] {
  const line = asObject(value);
  if (line.type === 'result') return [resultRowOf(line)];
  if (line.type === 'assistant' || line.type === 'user' || line.subtype === 'compact_boundary')
    return [messageRowOf(line, source)];
  if (line.subtype !== 'init') return [];
  return [{ type: 'start', cwd: asString(line.cwd), version: asString(line.claude_code_version) }];
}

function messageRowOf(line: JsonObject, source: Source): MessageRow {
  const launchId = asString(line.parent_tool_use_id);
  const { trigger, post_tokens: postTokens } = asObject(line.compact_metadata);
  const record = {
    ...line,
    isSidechain: launchId !== '',
    agentId: launchId || undefined,
    isMeta: line.isSynthetic,
    requestId: line.request_id,
    toolUseResult: line.tool_use_result,
    compactMetadata: { trigger, postTokens },
  };
  return { type: 'message', source, launchId, record };
}

function resultRowOf(result: JsonObject): ResultRow {
  const windows = Object.entries(asObject(result.modelUsage)).map(
    ([model, use]) => [plainModelName(model), asCount(asObject(use).contextWindow)] as const,
  );
  const { usage } = readAnthropicBill({ usage: { ...asObject(result.usage), iterations: undefined } }, '');
  return { type: 'result', total: statedTotalOf(result), usage, windowsByModel: new Map(windows) };
}

/** Gives each message the links that it would have in a transcript. */
class StreamLinker implements Linker<Row> {
  private readonly session: Session;
  private readonly transcript: Transcript;
  /** The last record of each thread, by the tool call that started the thread. */
  private readonly tips = new Map<string, { uuid: string; isBoundary: boolean }>();
  private recordCount = 0;
  private start = { cwd: '', version: '' };
  /** How many calls came before the last result: in the main thread, and in all. */
  private settled = { own: 0, all: 0 };

  constructor(private readonly builder: TraceBuilder) {
    this.session = new Session(builder);
    this.transcript = new Transcript(this.session, true);
  }

  link(row: Row): void {
    if (row.type === 'start') this.start = { cwd: row.cwd, version: row.version };
    else if (row.type === 'result') this.addResult(row);
    else this.addMessage(row);
  }

  private addMessage({ record, launchId, source }: MessageRow): void {
    const tip = this.tips.get(launchId);
    const uuid = `record-${this.recordCount++}`;
    this.tips.set(launchId, { uuid, isBoundary: record.subtype === 'compact_boundary' });
    this.session.noteAgent(launchId, launchId);
    const links = { uuid, parentUuid: tip?.uuid ?? null, logicalParentUuid: tip?.uuid };
    const whole = { ...record, ...links, ...this.start, isCompactSummary: tip?.isBoundary };
    this.transcript.link(nodeRowOf(asString(record.type), whole, source));
  }

  private addResult({ total, usage, windowsByModel }: ResultRow): void {
    const { main, calls } = this.session;
    this.builder.stateTotal(total);
    shareOutput(this.builder, main.calls.slice(this.settled.own), usage);
    for (const call of calls.slice(this.settled.all)) {
      const windowTokens = windowsByModel.get(plainModelName(call.model));
      if (windowTokens) this.builder.amend(call, { windowTokens });
    }
    this.settled = { own: main.calls.length, all: calls.length };
  }
}

/** Lines hold an early count of their output. The result has the true total, which is shared out by the replies' sizes. */
function shareOutput(builder: TraceBuilder, calls: Call[], billed: Usage | null): void {
  const sum = (of: (call: Call) => number): number => calls.reduce((tokens, call) => tokens + of(call), 0);
  if (billed?.inputTokens !== sum(({ usage }) => usage?.inputTokens ?? 0)) return;
  const weightOf = ({ reply, usage }: Call): number =>
    usage ? reply.reduce((tokens, { size }) => tokens + size.o200k, 1) : 0;
  let restTokens = billed.outputTokens - sum(({ usage }) => usage?.outputTokens ?? 0);
  let restWeight = sum(weightOf);
  for (const call of calls) {
    if (!call.usage || restTokens <= 0) continue;
    const tokens = Math.round((restTokens * weightOf(call)) / restWeight);
    restTokens -= tokens;
    restWeight -= weightOf(call);
    const answer = call.charges?.at(-1);
    builder.amend(call, {
      usage: { ...call.usage, outputTokens: call.usage.outputTokens + tokens },
      charges: answer
        ? call.charges?.with(-1, { ...answer, outputTokens: answer.outputTokens + tokens })
        : call.charges,
    });
  }
}
