import type { Block, Source } from '../../model/block';
import { extend, type Chain } from '../../model/chain';
import type { Call } from '../../model/trace';
import type { TraceBuilder } from '../builder';
import { asArray, asObject, asObjects, asString, asStrings, asText, type JsonObject } from '../json';
import { partsOf, toolDefinitionDraft, toolPreambleDraft } from '../shapes/anthropic-content';

/** A system prompt with its tools. */
export interface Shape {
  tools: Block[];
  system: Block[];
  /** Definitions that enter the history only when the tool is loaded. */
  deferred: Map<string, Block>;
  source: Source;
  preamble?: Chain;
}

export interface LoggedRequest {
  shape: Shape | undefined;
  settings: Record<string, string> | undefined;
}

const PROMPT_SETTINGS = ['thinking', 'output_config', 'tool_choice', 'context_management', 'betas', 'speed'];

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
    const params = asObject(record.params);
    const given = PROMPT_SETTINGS.filter((key) => params[key] !== undefined);
    const settings = Object.fromEntries(given.map((key) => [key, asText(params[key])]));
    this.requests.set(asString(record.id), { shape: this.shapes.get(asString(record.shapeHash)), settings });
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

  deferredTool(shape: Shape | undefined, name: string): Block | undefined {
    return shape?.deferred.get(name) ?? this.recordedDeferred.get(name);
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
    const shape: Shape = { tools: [], system: [], deferred: new Map(), source };
    for (const tool of tools) {
      const block = this.builder.addBlock(toolDefinitionDraft(tool), source);
      if (tool.defer_loading === true) shape.deferred.set(asString(tool.name), block);
      else shape.tools.push(block);
    }
    for (const text of systemTexts.filter(Boolean)) {
      const label = `System prompt: ${text.slice(0, 200)}`;
      shape.system.push(this.builder.addBlock({ layer: 'system', kind: 'text', label, text }, source));
    }
    return shape;
  }
}
