import type { CacheDiff, CacheOverview } from './cache';
import type { CallRef } from '../model/finding';
import type {
  AgentView,
  Band,
  BlockDetail,
  BlockListParams,
  BlockPage,
  ChangesView,
  MapMode,
  MapPoint,
  MapView,
  Page,
  TaskView,
} from './inspector';
import type { CostNode, RunPlace } from './profile';
import type { StandingInstruction } from './instructions';
import type { OutputUse, RunSummary } from './summary';
import type { Policy, ReplayChoices, ReplayView, Saving, Suggestion } from './replay';
import type { CallView, Timeline } from './call';

/** All that a view can ask about a trace. The engine answers, or in an export the page itself. */
interface TraceQueries {
  timeline(params: { thread: number }): Timeline;
  call(params: { at: CallRef }): CallView;
  summary(params: object): RunSummary;
  map(params: { thread: number; mode: MapMode; firstCall: number; endCall: number }): MapView;
  blockBands(params: { thread: number; blockId: number; firstCall: number; endCall: number }): Band[];
  mapPoint(params: { at: CallRef; tokenOffset: number }): MapPoint;
  blocks(params: BlockListParams): BlockPage;
  /** With no `charOffset`, the page of its text that holds `search`. */
  block(params: {
    at: CallRef;
    blockId: number;
    search: string;
    charOffset: number | null;
  }): BlockDetail | null;
  changes(params: { at: CallRef; sinceCall: number }): ChangesView;
  instructions(params: { at: CallRef; count: number }): Page<StandingInstruction>;
  agents(params: { count: number }): Page<AgentView>;
  tasks(params: { isRanked: boolean; count: number }): Page<TaskView>;
  costTree(params: object): CostNode;
  costPlace(params: { node: string[] }): RunPlace | null;
  replayChoices(params: object): ReplayChoices;
  replay(params: { policy: Policy; thread?: number }): ReplayView;
  suggestClearing(params: { policy: Policy }): Suggestion;
  outputUse(params: object): OutputUse | null;
  savings(params: object): Saving[];
  cacheOverview(params: { thread: number }): CacheOverview;
  cacheDiff(params: { at: CallRef }): CacheDiff | null;
}

export type QueryName = keyof TraceQueries;
export type QueryParams<Name extends QueryName> = Parameters<TraceQueries[Name]>[0];
export type QueryResult<Name extends QueryName> = ReturnType<TraceQueries[Name]>;
