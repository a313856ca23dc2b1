import type { Call } from '../../model/trace';
import { plainModelName } from '../../providers/models';
import type { TraceBuilder } from '../reader/builder';
import { Session } from './claude-code/session';
import { statedTotalOf } from './claude-code/stated-total';
import { Transcript } from './claude-code/transcript';
import type { Format, Reader, TraceRecord } from '../reader/format';
import { bySession } from '../reader/sessions';
import { asCount, asObject, asString, isObject, type JsonObject } from '../../basics/json';
import { readAnthropicBill } from '../../messages/anthropic-usage';

const TYPES = new Set(['system', 'assistant', 'user']);

/** What `claude -p` prints as `stream-json`, or as one list with `json` and `--verbose`. The Agent SDK yields the same. */
const streams: Format = {
  id: 'claude-stream-json',
  name: 'Claude Code stream-json',
  recognises: (value) =>
    isObject(value) && typeof value.session_id === 'string' && TYPES.has(asString(value.type)),
  nearMiss: (value) =>
    asObject(value).type === 'result' && asObject(value).session_id
      ? 'it holds only the result, not the messages. Run claude with --output-format stream-json --verbose'
      : undefined,
  createReader: (builder) => new StreamReader(builder),
};

export const claudeStream = bySession(streams, () => ({
  sessionOf: (line) => asString(line.session_id),
  isReply: ({ type }) => type === 'assistant',
}));

/** The lines are a transcript's records without their links, so this links them and reads them as one. */
class StreamReader implements Reader {
  private readonly session: Session;
  private readonly transcript: Transcript;
  /** The last record of each thread, by the tool call that started the thread. */
  private readonly tips = new Map<string, { uuid: string; isBoundary: boolean }>();
  private recordCount = 0;
  private version = '';
  /** How many calls came before the last result: in the main thread, and in all. */
  private settled = { own: 0, all: 0 };

  constructor(private readonly builder: TraceBuilder) {
    this.session = new Session(builder);
    this.transcript = new Transcript(this.session, true);
  }

  read({ value, source }: TraceRecord): void {
    const line = asObject(value);
    if (line.subtype === 'init') {
      this.session.workingFolder = asString(line.cwd);
      this.version = asString(line.claude_code_version);
    }
    if (line.type === 'result') this.readResult(line);
    else if (line.type === 'assistant' || line.type === 'user' || line.subtype === 'compact_boundary')
      this.transcript.read(this.linked(line), source);
  }

  private linked(line: JsonObject): JsonObject {
    const launchId = asString(line.parent_tool_use_id);
    const tip = this.tips.get(launchId);
    const uuid = `record-${this.recordCount++}`;
    this.tips.set(launchId, { uuid, isBoundary: line.subtype === 'compact_boundary' });
    this.session.noteAgent(launchId, launchId);
    const { trigger, post_tokens: postTokens } = asObject(line.compact_metadata);
    return {
      ...line,
      uuid,
      parentUuid: tip?.uuid ?? null,
      logicalParentUuid: tip?.uuid,
      isSidechain: launchId !== '',
      agentId: launchId || undefined,
      isCompactSummary: tip?.isBoundary,
      isMeta: line.isSynthetic,
      requestId: line.request_id,
      toolUseResult: line.tool_use_result,
      compactMetadata: { trigger, postTokens },
      version: this.version,
    };
  }

  private readResult(result: JsonObject): void {
    const { main, calls } = this.session;
    this.builder.stateTotal(statedTotalOf(result));
    shareOutput(main.calls.slice(this.settled.own), asObject(result.usage));
    const windows = Object.entries(asObject(result.modelUsage)).map(
      ([model, use]) => [plainModelName(model), asCount(asObject(use).contextWindow)] as const,
    );
    const byModel = new Map(windows);
    for (const call of calls.slice(this.settled.all))
      call.windowTokens = byModel.get(plainModelName(call.model)) || call.windowTokens;
    this.settled = { own: main.calls.length, all: calls.length };
  }
}

/** Lines hold an early count of their output. The result has the true total, which is shared out by the replies' sizes. */
function shareOutput(calls: Call[], total: JsonObject): void {
  const billed = readAnthropicBill({ usage: { ...total, iterations: undefined } }, '').usage;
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
    for (const counts of [call.usage, ...(call.charges?.slice(-1) ?? [])]) counts.outputTokens += tokens;
  }
}
