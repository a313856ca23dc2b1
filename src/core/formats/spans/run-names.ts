import type { Noted } from './span-tree';

/** A run is a session, or else a trace. Traces that hold nothing but one call are all one run. */
export class RunNames {
  private readonly traces = new Map<string, { sessionId: string; first: Noted; hasStructure: boolean }>();

  constructor(spans: Noted[]) {
    for (const span of spans) {
      const trace = this.traces.get(span.traceId) ?? { sessionId: '', first: span, hasStructure: false };
      trace.sessionId ||= span.sessionId;
      trace.hasStructure ||= span.kind !== 'model' && span.parentId === '';
      trace.hasStructure ||= span.kind === 'model' && span.parentId !== '';
      if (Number(span.startMs) < Number(trace.first.startMs) || span.parentId === '') trace.first = span;
      this.traces.set(span.traceId, trace);
    }
  }

  hasSession({ traceId }: Noted): boolean {
    return Boolean(this.traces.get(traceId)?.sessionId);
  }

  of(span: Noted): [key: string, title: string] {
    const { sessionId = '', first = span, hasStructure = false } = this.traces.get(span.traceId) ?? {};
    const time = first.startMs
      ? `, ${new Date(first.startMs).toISOString().slice(0, 19).replace('T', ' ')} UTC`
      : '';
    return [sessionId || (hasStructure ? span.traceId : ''), `${first.name}${time}`];
  }
}
