import type { Block, Source } from '../../../model/block';
import type { CacheControl } from '../../../model/cache';
import { extend, type Chain } from '../../../model/chain';
import { sameInAll } from '../../../model/tokens';
import type { Call } from '../../../model/trace';
import type { TraceBuilder } from '../../reader/builder';
import {
  asArray,
  asCount,
  asObject,
  asObjects,
  asString,
  asStrings,
  asTimeMs,
  type JsonObject,
} from '../../../basics/json';
import { settingsOf } from '../../logs/settings';
import { toolDefinitionDraft, toolPreambleDraft } from '../../../messages/anthropic-content';
import { ttlOf } from '../../../messages/cache-markers';
import { partsOf } from '../../../messages/drafts';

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
  timeMs?: number | null;
  /** Absent where one of them cannot be placed. */
  markers?: LoggedMarker[];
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

function markersOf(record: JsonObject, shape: Shape | undefined): LoggedMarker[] | undefined {
  if (!Array.isArray(record.cacheControl)) return undefined;
  const lastMessage = asCount(record.keep) + asArray(record.tail).length - 1;
  const markers = asObjects(record.cacheControl).map(({ path, value }) => {
    const [list, index] = asArray(path);
    const isLast = list === 'messages' && index === lastMessage;
    const block = isLast ? null : shape?.byPath.get(`${asString(list)} ${asCount(index)}`);
    return block === undefined ? undefined : { block, ttl: ttlOf(asObject(value)) };
  });
  return markers.every((marker) => marker !== undefined) ? markers : undefined;
}

const USUAL_DEFERRED_TOOL_TOKENS = 900;

/** What the newest versions record of a request beside its messages: a request log, or prompt snapshots. */
export class RequestRecords {
  private readonly shapes = new Map<string, Shape>();
  private readonly requests = new Map<string, LoggedRequest>();
  private snapshot: Shape | undefined;
  private snapshotText = '';
  private hasLog = false;
  private readonly recordedDeferred = new Map<string, Block>();
  /** The first snapshot lacks the tools. These calls get them when the second arrives. */
  private callsAwaitingTools: Call[] = [];

  constructor(private readonly builder: TraceBuilder) {}

  readShape(record: JsonObject, source: Source): void {
    const hash = asString(record.shapeHash);
    if (this.shapes.has(hash)) return;
    const { system, tools } = asObject(record.shape);
    const texts = partsOf(system).map((part) => asString(part.text));
    this.shapes.set(hash, this.addShape(texts, asObjects(tools), source));
  }

  readRequest(record: JsonObject): void {
    const shape = this.shapes.get(asString(record.shapeHash));
    this.requests.set(asString(record.id), {
      shape,
      settings: settingsOf(asObject(record.params)),
      timeMs: asTimeMs(record.timestamp),
      markers: markersOf(record, shape),
    });
    this.hasLog = true;
  }

  readSnapshot(snapshot: JsonObject, source: Source): void {
    const text = asStrings(snapshot.systemPrompt).join('\n\n');
    const hasTools = Array.isArray(snapshot.tools);
    if (this.hasLog || (!hasTools && text === this.snapshotText)) return;
    const tools = asArray(snapshot.tools).map((tool) => asObject(asObject(tool).schema ?? tool));
    const shape = this.addShape([asString(snapshot.cliPrefix), text], tools, source);
    if (text === this.snapshotText) for (const call of this.callsAwaitingTools) this.describe(call, shape);
    this.callsAwaitingTools = [];
    this.snapshot = shape;
    this.snapshotText = text;
  }

  readDeferredTools(attachment: JsonObject, source: Source): void {
    for (const tool of asObjects(attachment.entries)) {
      this.recordedDeferred.set(
        asString(tool.name),
        this.builder.addBlock(toolDefinitionDraft(tool), source),
      );
    }
  }

  /** For the reply that names `requestRef`. A fork copies replies without their requests. */
  requestOf(requestRef: unknown): LoggedRequest {
    return this.requests.get(asString(requestRef)) ?? { shape: this.snapshot, settings: undefined };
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
    call.preamble = shape.preamble;
    call.isWholeRequest = hasTools || shape !== this.snapshot;
    if (!call.isWholeRequest) this.callsAwaitingTools.push(call);
  }

  private addShape(systemTexts: string[], tools: JsonObject[], source: Source): Shape {
    const shape: Shape = { tools: [], system: [], deferred: new Map(), byPath: new Map(), source };
    for (const [index, tool] of tools.entries()) {
      const block = this.builder.addBlock(toolDefinitionDraft(tool), source);
      shape.byPath.set(`tools ${index}`, block);
      if (tool.defer_loading === true) shape.deferred.set(asString(tool.name), block);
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
