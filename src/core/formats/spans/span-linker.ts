import { groupBy } from '../../basics/group';
import { remember } from '../../basics/remember';
import type { Source } from '../../model/block';
import type { TraceBuilder } from '../reader/builder';
import type { Linker } from '../reader/format';
import { ContinuedTraces } from './continued-traces';
import { joinedRecords, LogRecords } from './log-records';
import { RunNames } from './run-names';
import { mergeCalls, type Dialect, type ModelCall, type SpanDetails, type SpanRow } from './span';
import { SpanCalls } from './span-calls';
import { SpanTree, type Noted, type SpanCall } from './span-tree';
import { toolStepOf, type ToolStep } from './tool-steps';

type Reread = (source: Source) => Promise<SpanRow[]>;

/** Links the spans of any tracing tool. Exporters write a span when it ends, so nothing is known until all are read. */
export class SpanLinker implements Linker<SpanRow> {
  private readonly tree = new SpanTree();
  private readonly updates = new Map<string, Noted>();
  private readonly records = new LogRecords();
  /** By trace id, until the trace's run is known. */
  private readonly unassigned = new Map<string, Noted[]>();

  constructor(
    private readonly builder: TraceBuilder,
    private readonly dialect: Dialect,
  ) {}

  link({ span }: SpanRow): void {
    remember(this.unassigned, span.traceId, () => []).push(span);
    if (span.kind === 'update') this.updates.set(span.id, span);
    else if (span.kind === 'record') this.records.add(span);
    else this.tree.add(span);
  }

  async finish(reread: Reread): Promise<void> {
    const { tree, builder, dialect } = this;
    this.records.addMissingCalls(tree);
    const [first] = tree.spans;
    // To read a reply's text back, its update comes alone.
    const calls = first
      ? tree.calls()
      : [...this.updates.values()].map((update): SpanCall => ({ spans: [update], tools: [] }));
    const linked = new SpanCalls(builder, dialect);
    if (calls.length === 0 && first) {
      builder.addNote(first.source, dialect.noCallProblem);
      // So does a tool's span.
      if (first.kind === 'tool') linked.addLoneSteps(await this.stepsOf([first], reread));
    }
    const names = new RunNames(tree.spans);
    const runs = await this.joinedRuns(calls, names, reread);
    for (const call of calls) {
      const [key, title] = names.of(call.spans[0]);
      if (!this.takes(builder.runs.offer(runs.get(key) ?? key, title), call.spans[0])) continue;
      const spans = this.withUpdates(call.spans);
      const hasFailed = spans.some((span) => span.hasFailed);
      linked.add(call, await this.detailsOf(call, reread), hasFailed, await this.stepsOf(call.tools, reread));
    }
  }

  /** A call's whole trace belongs to its run: the spans around it say whose call it is. */
  private takes(run: number, { traceId, source }: Noted): boolean {
    const { runs } = this.builder;
    for (const span of this.withUpdates(this.unassigned.get(traceId) ?? [])) runs.takes(run, span.source);
    this.unassigned.delete(traceId);
    return runs.takes(run, source);
  }

  /** By the key of each trace that continues another, the key of their run. A session's id is never overruled. */
  private async joinedRuns(calls: SpanCall[], names: RunNames, reread: Reread): Promise<Map<string, string>> {
    const traces = groupBy(
      calls.filter(({ tool, spans }) => !tool && !names.hasSession(spans[0])),
      ({ spans }) => names.of(spans[0])[0],
    );
    const continued = new ContinuedTraces();
    const runs = new Map<string, string>();
    for (const [key, own] of traces.size > 1 ? traces : []) {
      // A program may keep a turn's tool calls in its history, or only the prompt and the answer.
      const ends: ModelCall[] = [];
      for (const call of new Set([own[0], own.at(-1)]))
        if (call) ends.push(mergeCalls(await this.detailsOf(call, reread)));
      const run = ends.map((end) => continued.find(end)).find((found) => found !== undefined) ?? key;
      for (const end of ends) continued.note(end, run);
      runs.set(key, run);
    }
    return runs;
  }

  private withUpdates(spans: Noted[]): Noted[] {
    return spans.flatMap((span) => [span, this.updates.get(span.id) ?? []].flat());
  }

  /** What each record of a call tells of it, the innermost span first. */
  private async detailsOf(call: SpanCall, reread: Reread): Promise<SpanDetails[]> {
    const read = async (spans: Noted[]): Promise<SpanDetails[]> =>
      (await rowsOf(spans, reread)).map((row) => row.details());
    const own = await read(this.withUpdates(call.spans).filter(({ isLogged }) => !isLogged));
    return [...own, ...joinedRecords(await read(call.spans.flatMap((span) => this.records.of(span))))];
  }

  private async stepsOf(tools: Noted[], reread: Reread): Promise<ToolStep[]> {
    const rows = this.dialect.toolUseOf ? await rowsOf(tools, reread) : [];
    return rows.flatMap(({ span, toolUse }) => (toolUse ? toolStepOf(span, toolUse) : []));
  }
}

async function rowsOf(spans: Noted[], reread: Reread): Promise<SpanRow[]> {
  const rows: SpanRow[] = [];
  for (const { source } of spans) rows.push(...(await reread(source)).slice(0, 1));
  return rows;
}
