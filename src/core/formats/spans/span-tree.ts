import type { Source } from '../../model/block';
import type { Span } from './span';

/** What is kept of a span until all are known. Its text is read again. */
export interface Noted extends Span {
  source: Source;
  /** It stands in for a span of which only log records are known. */
  isLogged?: boolean;
}

/** One call to a model. */
export interface SpanCall {
  /** The innermost span first, and then those around it that describe the same call. */
  spans: [Noted, ...Noted[]];
  /** The tool call within which it was made, which makes it a sub-agent's. */
  tool?: Noted;
  /** The tool call within which that one was made. */
  outerTool?: Noted;
  /** The tools that ran after it, and before the next call in the same place. */
  tools: Noted[];
}

/** Finds the calls among spans that came in any order. */
export class SpanTree {
  private readonly byId = new Map<string, Noted>();
  private readonly enclosing = new Map<Noted, Noted | undefined>();

  get spans(): Noted[] {
    return [...this.byId.values()];
  }

  add(span: Noted): void {
    this.byId.set(`${span.traceId} ${span.id}`, span);
  }

  /** In the order of their start. A model span that holds others is a wrapper or a total, and no call. */
  calls(): SpanCall[] {
    this.openCircles();
    const models = this.spans.filter(({ kind }) => kind === 'model');
    const innerCounts = new Map<Noted | undefined, number>();
    for (const outer of models.map((span) => this.around(span)))
      innerCounts.set(outer, (innerCounts.get(outer) ?? 0) + 1);
    const calls = models
      .filter((span) => !innerCounts.has(span))
      .sort((a, b) => Number(a.startMs) - Number(b.startMs))
      .map((span): SpanCall => {
        const spans: SpanCall['spans'] = [span];
        for (let outer = this.around(span); outer?.kind === 'model'; outer = this.around(outer)) {
          if (innerCounts.get(outer) !== 1) break;
          spans.push(outer);
        }
        const tool = this.toolAround(span);
        return { spans, tool, outerTool: tool && this.toolAround(tool), tools: [] };
      });
    this.assignTools(calls);
    return calls;
  }

  private assignTools(calls: SpanCall[]): void {
    const tools = this.spans
      .filter(({ kind }) => kind === 'tool')
      .sort((a, b) => Number(a.startMs) - Number(b.startMs));
    const latest = new Map<Noted | string, SpanCall>();
    let next = 0;
    for (const tool of tools) {
      for (
        let call = calls[next];
        call && Number(call.spans[0].startMs) <= Number(tool.startMs);
        call = calls[++next]
      )
        latest.set(call.tool ?? call.spans[0].traceId, call);
      latest.get(this.toolAround(tool) ?? tool.traceId)?.tools.push(tool);
    }
  }

  private toolAround(span: Noted): Noted | undefined {
    let outer = this.around(span);
    while (outer?.kind === 'model') outer = this.around(outer);
    return outer?.kind === 'tool' ? outer : undefined;
  }

  private parentOf({ traceId, parentId }: Noted): Noted | undefined {
    return this.byId.get(`${traceId} ${parentId}`);
  }

  /** Spans whose parents form a circle lie within none, so that no call among them is taken for a wrapper. */
  private openCircles(): void {
    const walks = new Map<Noted, Noted>();
    for (const start of this.byId.values()) {
      let step: Noted | undefined = start;
      for (; step && !walks.has(step); step = this.parentOf(step)) walks.set(step, start);
      if (!step || walks.get(step) !== start) continue;
      for (; step && !this.enclosing.has(step); step = this.parentOf(step))
        this.enclosing.set(step, undefined);
    }
  }

  /** The nearest model or tool span above one. */
  private around(span: Noted): Noted | undefined {
    const passed = new Set<Noted>();
    let found: Noted | undefined;
    for (let step: Noted | undefined = span; step;) {
      if (this.enclosing.has(step)) {
        found = this.enclosing.get(step);
        break;
      }
      passed.add(step);
      step = this.parentOf(step);
      if (step && step.kind !== 'other') {
        found = step;
        break;
      }
    }
    for (const step of passed) this.enclosing.set(step, found);
    return found;
  }
}
