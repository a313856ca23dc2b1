import type { Block, Source } from '../../../model/block';
import type { CacheControl } from '../../../model/cache';
import { extend, type Chain } from '../../../model/chain';
import { sameInAll } from '../../../model/tokens';
import type { Call } from '../../../model/trace';
import type { TraceBuilder } from '../../reader/builder';
import { toolPreambleDraft } from '../../../messages/anthropic-content';
import type { RequestRow, ShapeRow, Snapshot, ToolRow } from './request-rows';

/** A system prompt with its tools. */
export interface Shape {
  tools: Block[];
  system: Block[];
  /** Definitions that enter the history only when the tool is loaded. */
  deferred: Map<string, Block>;
  /** By list and index, as a cache marker names a block. */
  byPath: Map<string, Block>;
  source: Source;
  preamble?: Chain;
}

export interface LoggedRequest {
  shape: Shape | undefined;
  settings: Record<string, string> | undefined;
  timeMs: number | null;
  /** Absent where one of them cannot be placed. */
  markers: LoggedMarker[] | undefined;
}

interface LoggedMarker {
  /** Null for the last message, whose blocks only the reply's own records give. */
  block: Block | null;
  ttl: string | null;
}

/** What a logged request asked of the cache. */
export function cacheControlOf({ markers }: LoggedRequest, history: Chain): CacheControl | undefined {
  if (!markers || !history) return undefined;
  return {
    markers: markers.map(({ block, ttl }) => ({ block: block ?? history.block, ttl })),
    automatic: null,
  };
}

function placeMarkers({ markers }: RequestRow, shape: Shape | undefined): LoggedMarker[] | undefined {
  const placed = markers?.map(({ path, ttl }) => ({
    block: path === null ? null : shape?.byPath.get(path),
    ttl,
  }));
  return placed?.every((marker): marker is LoggedMarker => marker.block !== undefined) ? placed : undefined;
}

/** Stands in until the bill's growth gives the size. A guess. */
const USUAL_DEFERRED_TOOL_TOKENS = 900;

/** What the newest versions record of a request beside its messages: a request log, or prompt snapshots. */
export class RequestRecords {
  private readonly shapes = new Map<string, Shape>();
  private readonly requests = new Map<string, LoggedRequest>();
  /** All that is known of a request that was not logged: the newest snapshot. */
  private unlogged: LoggedRequest = {
    shape: undefined,
    settings: undefined,
    timeMs: null,
    markers: undefined,
  };
  private snapshotText = '';
  private readonly recordedDeferred = new Map<string, Block>();
  /** The first snapshot lacks the tools. These calls get them when the second arrives. */
  private callsAwaitingTools: Call[] = [];

  constructor(private readonly builder: TraceBuilder) {}

  addShape({ hash, systemTexts, tools, source }: ShapeRow): void {
    if (!this.shapes.has(hash)) this.shapes.set(hash, this.shapeOf(systemTexts, tools, source));
  }

  addRequest(row: RequestRow): void {
    const { id, shapeHash, settings, timeMs } = row;
    const shape = this.shapes.get(shapeHash);
    this.requests.set(id, { shape, settings, timeMs, markers: placeMarkers(row, shape) });
  }

  addSnapshot({ prefix, text, tools }: Snapshot, source: Source): void {
    if (this.requests.size > 0 || (!tools && text === this.snapshotText)) return;
    const shape = this.shapeOf([prefix, text], tools ?? [], source);
    if (text === this.snapshotText) for (const call of this.callsAwaitingTools) this.describe(call, shape);
    this.callsAwaitingTools = [];
    this.unlogged = { ...this.unlogged, shape };
    this.snapshotText = text;
  }

  addDeferredTools(tools: ToolRow[], source: Source): void {
    for (const { name, draft } of tools)
      this.recordedDeferred.set(name, this.builder.addBlock(draft, source));
  }

  /** For the reply that names `requestRef`. A fork copies replies without their requests. */
  requestOf(requestRef: string): LoggedRequest {
    return this.requests.get(requestRef) ?? this.unlogged;
  }

  deferredTool(shape: Shape | undefined, name: string, source: Source): Block | undefined {
    const recorded = shape?.deferred.get(name) ?? this.recordedDeferred.get(name);
    if (recorded || shape) return recorded;
    // Versions without request records never write the definition, but it is billed from here on.
    const text = `[The definition of ${name} is not in the file]`;
    const sizing = { size: sameInAll(USUAL_DEFERRED_TOOL_TOKENS), isSizeUnknown: true };
    return this.builder.addBlockWithText(
      { layer: 'tools', kind: 'text', label: name, text, ...sizing },
      source,
    );
  }

  /** Gives a call the preamble of its shape. */
  describe(call: Call, shape: Shape): void {
    const hasTools = shape.tools.length > 0;
    if (shape.preamble === undefined) {
      const framing = hasTools ? [this.builder.addBlock(toolPreambleDraft(call.model), shape.source)] : [];
      shape.preamble = extend(null, [...framing, ...shape.tools, ...shape.system]);
    }
    const isWholeRequest = hasTools || shape !== this.unlogged.shape;
    this.builder.amend(call, { preamble: shape.preamble, isWholeRequest });
    if (!isWholeRequest) this.callsAwaitingTools.push(call);
  }

  private shapeOf(systemTexts: string[], tools: ToolRow[], source: Source): Shape {
    const shape: Shape = { tools: [], system: [], deferred: new Map(), byPath: new Map(), source };
    for (const [index, { name, isDeferred, draft }] of tools.entries()) {
      const block = this.builder.addBlock(draft, source);
      shape.byPath.set(`tools ${index}`, block);
      if (isDeferred) shape.deferred.set(name, block);
      else shape.tools.push(block);
    }
    for (const [index, text] of systemTexts.entries()) {
      if (!text) continue;
      const label = `System prompt: ${text.slice(0, 200)}`;
      const block = this.builder.addBlock({ layer: 'system', kind: 'text', label, text }, source);
      shape.system.push(block);
      shape.byPath.set(`system ${index}`, block);
    }
    return shape;
  }
}
