import type { CallRef } from './finding';
import type { CallView, Timeline } from './views';

/** All that a view can ask about a trace. The engine answers, or in an export the page itself. */
export interface TraceQueries {
  timeline(params: { thread: number }): Timeline;
  call(params: { at: CallRef }): CallView;
}

export type QueryName = keyof TraceQueries;
export type QueryParams<Name extends QueryName> = Parameters<TraceQueries[Name]>[0];
export type QueryResult<Name extends QueryName> = ReturnType<TraceQueries[Name]>;
