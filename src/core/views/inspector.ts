import type { Place } from '../model/block';
import type { BreakCause } from '../model/cache';
import type { CallRef } from '../model/finding';
import type { Layer, LayerTokens } from '../model/layers';
import type { Spend } from './summary';
import type { Basis } from '../model/tokens';
import type { BlockView } from './call';
import type { Quantity } from '../model/quantity';

// What the inspector's map and tabs draw. Each is a bounded page, whatever the trace's size.

export type MapMode = 'order' | 'layers' | 'cost';

export const COST_PARTS = ['read', 'written', 'plain', 'output'] as const;
export type CostPart = (typeof COST_PARTS)[number];

/** A rectangle of the map, in calls across and in tokens or dollars up. `endCall` is not part of it. */
export type Band = [
  firstCall: number,
  endCall: number,
  bottom: number,
  height: number,
  fill: Layer | CostPart,
  firstBlockId: number | null,
  /** It is one layer's part of a stretch of small blocks, and `firstBlockId` is the stretch's. */
  isStretch: boolean,
];

/** What a band holds. */
export interface MapLabel {
  band: Band;
  layer: Layer;
  name: string;
  tokens: number;
  /** Null for a model without a price. */
  carryCostUsd: number | null;
}

/** Where calls are too many to draw apart, the largest stands for its neighbours. */
export interface MapColumn {
  firstCall: number;
  endCall: number;
  inputTokens: number;
  /** Null where it is unknown. */
  cacheReadTokens: number | null;
  compactsAtTokens: number | null;
  hasPrompt: boolean;
  hasError: boolean;
  middle: { startTokens: number; endTokens: number } | null;
}

export interface MapEvent {
  kind: 'break' | 'compaction';
  call: number;
  /** How many calls of its column have a break or a compaction. */
  count: number;
  /** Of a break. */
  tokenOffset: number;
  cause: BreakCause | null;
}

/** A run of calls over which a rule lay in the middle. */
export interface MapPin {
  firstCall: number;
  endCall: number;
  tokenOffset: number;
  quote: string;
}

/** An action that broke a rule, at the height where the rule then stood. */
export interface MapBreach {
  call: number;
  tokenOffset: number;
  quote: string;
  action: string;
}

export interface MapView {
  thread: number;
  mode: MapMode;
  /** The tallest column. */
  top: number;
  bands: Band[];
  /** Dearest first. */
  labels: MapLabel[];
  columns: MapColumn[];
  events: MapEvent[];
  pins: MapPin[];
  breaches: MapBreach[];
}

/** What lies under the pointer. */
export interface MapPoint {
  call: number;
  inputTokens: number;
  basis: Basis;
  cost: Quantity;
  cacheRead: Quantity;
  layers: LayerTokens;
  block: BlockView | null;
}

export type BlockOrder = 'position' | 'size' | 'cost';
/** One call's window, or every block that its thread ever carried. */
export type BlockScope = 'call' | 'thread';
export type BlockGrouping = 'none' | 'layer' | 'tool' | 'server' | 'file';

export interface BlockListParams {
  at: CallRef;
  /** By default, the call. */
  scope?: BlockScope;
  order: BlockOrder;
  grouping: BlockGrouping;
  search: string;
  openGroups: string[];
  /** Its group is opened, and its row is named in the answer. */
  blockId: number | null;
  firstRow: number;
}

export interface BlockRow extends BlockView {
  isGroup: false;
  /** Over all the calls that carried it. Null for a model without a price. */
  carryCostUsd: number | null;
  /** Of a tool's result, which has the same label as its call. */
  outcome: 'result' | 'error' | null;
}

export interface GroupRow {
  isGroup: true;
  label: string;
  layer: Layer | null;
  blockCount: number;
  tokens: number;
  basis: Basis;
  carryCostUsd: number | null;
  isOpen: boolean;
}

export interface BlockPage {
  at: CallRef;
  scope: BlockScope;
  rowCount: number;
  firstRow: number;
  rows: (BlockRow | GroupRow)[];
  /** The blocks that match the search. */
  blockCount: number;
  tokens: number;
  /** Of `blockId`, or -1. */
  selectedRow: number;
}

export interface BlockDetail extends Place {
  id: number;
  layer: Layer;
  label: string;
  tokens: number;
  basis: Basis;
  bytes: number;
  carryCostUsd: number | null;
  callCount: number;
  enteredAtCall: number;
  /** The first call without it. Null if the last call still holds it. */
  leftAtCall: number | null;
  /** One page. Null where the text is not to be had. */
  text: { page: string; charOffset: number; totalChars: number } | null;
}

export interface ChangedBlocks {
  blockCount: number;
  tokens: number;
  largest: BlockView[];
}

export interface CompactionView {
  call: number;
  summaries: BlockView[];
  isSummaryReadable: boolean;
  constraints: { quote: string; blockId: number; isMentioned: boolean }[];
  files: { path: string; wasEdited: boolean; isMentioned: boolean }[];
  /** Errors that were still open, and approaches that had failed. */
  failures: {
    kind: 'openError' | 'failedApproach';
    action: string;
    /** Empty where the person refused it. */
    error: string;
    wasRefused: boolean;
    tries: number;
    isMentioned: boolean;
  }[];
}

export interface WindowSize {
  call: number;
  inputTokens: number;
  basis: Basis;
  layers: LayerTokens;
}

export interface ChangesView {
  /** Null for a thread's first call. */
  before: WindowSize | null;
  after: WindowSize;
  entered: ChangedBlocks;
  left: ChangedBlocks;
  /** The latest one between the two calls. */
  compaction: CompactionView | null;
}

export interface AgentView {
  thread: number;
  depth: number;
  title: string;
  spend: Spend;
  /** Its window's size, at up to a few dozen calls. */
  outline: number[];
  lastWindow: LayerTokens;
  /** What its answer added to its parent's window. Null where the trace does not tie the two. */
  returnedTokens: number | null;
}

export interface TaskView {
  /** From 1. Null for the calls that no request can be shown to have caused. */
  number: number | null;
  request: string;
  at: CallRef;
  /** With its sub-agents. */
  spend: Spend;
}

export interface Page<Item> {
  items: Item[];
  itemCount: number;
}
