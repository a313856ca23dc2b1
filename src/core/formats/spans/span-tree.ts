import type { Source } from '../../model/block';
import type { Span } from './span';

/** What is kept of a span until all are known. Its text is read again. */
export interface Noted extends Span {
  source: Source;
}

/** One call to a model. */
export interface Placed {
  /** The innermost span first, and then those around it that describe the same call. */
  spans: [Noted, ...Noted[]];
  /** The tool call within which it was made, which makes it a sub-agent's. */
  tool: Noted | undefined;
  /** The tool call within which that one was made. */
  outerTool: Noted | undefined;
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
  calls(): Placed[] {
    const models = this.spans.filter(({ kind }) => kind === 'model');
    const innerCounts = new Map<Noted | undefined, number>();
    for (const outer of models.map((span) => this.around(span)))
      innerCounts.set(outer, (innerCounts.get(outer) ?? 0) + 1);
    return models
      .filter((span) => !innerCounts.has(span))
      .sort((a, b) => Number(a.startMs) - Number(b.startMs))
      .map((span) => {
        const spans: Placed['spans'] = [span];
        for (let outer = this.around(span); outer?.kind === 'model'; outer = this.around(outer)) {
          if (innerCounts.get(outer) !== 1) break;
          spans.push(outer);
        }
        const tool = this.toolAround(span);
        return { spans, tool, outerTool: tool && this.toolAround(tool) };
      });
  }

  private toolAround(span: Noted): Noted | undefined {
    const passed = new Set<Noted>();
    let outer = this.around(span);
    for (; outer?.kind === 'model' && !passed.has(outer); outer = this.around(outer)) passed.add(outer);
    return outer?.kind === 'tool' ? outer : undefined;
  }

  /** The nearest model or tool span above one. Parents that form a circle give none. */
  private around(span: Noted): Noted | undefined {
    const passed = new Set<Noted>();
    let found: Noted | undefined;
    for (let step: Noted | undefined = span; step && !passed.has(step);) {
      if (this.enclosing.has(step)) {
        found = this.enclosing.get(step);
        break;
      }
      passed.add(step);
      step = this.byId.get(`${step.traceId} ${step.parentId}`);
      if (step && step.kind !== 'other' && !passed.has(step)) {
        found = step;
        break;
      }
    }
    for (const step of passed) this.enclosing.set(step, found);
    return found;
  }
}
