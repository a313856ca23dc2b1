import { NO_TOOL_FACT } from '../../model/tool-fact';
import { effectOf } from '../../shell/reading';
import type { Block, BlockKind, Place, Source } from '../../model/block';
import { CAUSE_NAMES } from '../../wording/cache';
import { aboutTokens } from '../../wording/quantities';
import type { Finding, RemedyKind } from '../../model/finding';
import { LAYER_WORDS } from '../../model/layers';
import { isDefaultSetting } from '../../providers/cache-rules';
import { remember } from '../../basics/remember';
import { allowedModelId, figuresOf, PARAMETER_VALUE, NAME, VERSION } from './allowed';
import type { PackedCall, PackedThread, PackedTrace } from './packed-trace';
import type { LimitSettings } from '../../model/limit-settings';

/** Every field must be named, so a new one in the model fails to compile until it is decided here. */
type EveryField<Item> = { [Key in keyof Required<Item>]: Item[Key] };

const KIND_WORDS: Partial<Record<BlockKind, string>> = {
  prompt: 'Message',
  plan: 'Plan',
  toolDefinition: 'Definition',
  toolCall: 'Call',
  toolResult: 'Result',
  media: 'Image or document',
  framing: "The provider's framing",
};

const REMEDIES: Record<RemedyKind, string> = {
  write: 'Write: keep it outside the window, and state it again where it is needed.',
  select: 'Select: bring less into the window.',
  compress: 'Compress: shrink what is in the window.',
  isolate: 'Isolate: give it a window of its own.',
};

/**
 * Keeps sizes, kinds, times, and the names of tools and public models. Every other string, and every hash,
 * becomes a number that is equal where they were equal, which is all that the analysis asks of them.
 */
export class Redactor {
  private readonly numbers = new Map<string, Map<string | number, number>>();
  private readonly models = new Map<string, string>();

  trace(trace: PackedTrace): PackedTrace {
    return {
      file: this.alias('file', trace.file),
      format: { id: trace.format.id, name: trace.format.name },
      title: `${trace.format.name} run`,
      threads: trace.threads.map((thread) => this.thread(thread)),
      blocks: trace.blocks.map((block) => this.block(block)),
      problems: trace.problems.map(({ isNote, isUnfinished, ...place }) => ({
        ...this.place(place),
        message:
          isNote && !isUnfinished
            ? 'Open the trace itself for this note.'
            : 'Could not be read, and was skipped.',
        isNote,
        isUnfinished,
      })),
      launches: trace.launches.map((launch) => ({
        ...this.place(launch),
        threadId: this.alias('thread', launch.threadId),
        parentId: this.alias('thread', launch.parentId),
        toolCallId: this.alias('use', launch.toolCallId),
        title: `Side ${this.alias('thread', launch.threadId)}`,
      })),
      stated: figuresOf(trace.stated),
      links: trace.links,
      runs: undefined,
      workingFolder: undefined,
      limitSettings: trace.limitSettings && this.limitSettings(trace.limitSettings),
    } satisfies EveryField<PackedTrace>;
  }

  finding(finding: Finding): Finding {
    const { rule, name = rule, severity, remedyKind, at, blockIds, tokens, costUsd } = finding;
    const size = tokens ? `: ${aboutTokens(tokens)}` : '';
    return {
      ...this.place(finding),
      rule,
      name,
      severity,
      remedyKind,
      lever: finding.lever,
      isTradeOff: finding.isTradeOff,
      action: finding.action,
      replayedBy: finding.replayedBy,
      at,
      blockIds,
      tokens,
      costUsd,
      title: name,
      message: `${name}${size}${at ? `, at call ${at.call + 1}` : ''}.`,
      remedy: remedyKind ? REMEDIES[remedyKind] : 'Open the trace itself for the evidence and the remedy.',
    };
  }

  model(id: string): string {
    return remember(this.models, id, () => allowedModelId(id, (secret) => this.number('model', secret)));
  }

  /** The keys of `compactWindows` are Claude's families and versions, in our own words. */
  private limitSettings({ compactWindows, ...figures }: LimitSettings): LimitSettings {
    return { ...figuresOf(figures), compactWindows: compactWindows && figuresOf(compactWindows) };
  }

  private thread(thread: PackedThread): PackedThread {
    const id = this.alias('thread', thread.id);
    return {
      id,
      parentId: thread.parentId === null ? null : this.alias('thread', thread.parentId),
      title: `${thread.parentId === null ? 'Main' : 'Side'} ${id}`,
      calls: thread.calls.map((call) => this.call(call)),
      spawnedByToolCallId: thread.spawnedByToolCallId && this.alias('use', thread.spawnedByToolCallId),
      compactedTo: thread.compactedTo && figuresOf(thread.compactedTo),
      summarizedAfter: thread.summarizedAfter,
      writesSummary: thread.writesSummary,
    } satisfies EveryField<PackedThread>;
  }

  private call(call: PackedCall): PackedCall {
    const { preamble, history, reply, timeMs, isWholeRequest, isCounted, usage, windowTokens } = call;
    const { statedMiss, settings, cacheControl } = call;
    const ttlOf = (ttl: string | null): string | null => ttl && this.kept(ttl, PARAMETER_VALUE);
    return {
      preamble,
      history,
      reply,
      timeMs,
      isWholeRequest,
      isCounted,
      usage: usage && figuresOf(usage),
      outputTokens: call.outputTokens,
      repeatsRequest: call.repeatsRequest,
      windowTokens,
      id: this.alias('call', call.id),
      source: this.source(call.source),
      model: this.model(call.model),
      charges: call.charges?.map(({ model, ...figures }) => ({
        ...figuresOf(figures),
        model: model && this.model(model),
      })),
      events: call.events.map(({ kind, isAutomatic, place }) => ({
        kind,
        isAutomatic,
        place: this.place(place),
      })),
      cacheControl: cacheControl && {
        markers: cacheControl.markers.map(({ block, ttl }) => ({ block, ttl: ttlOf(ttl) })),
        automatic: cacheControl.automatic && { ttl: ttlOf(cacheControl.automatic.ttl) },
      },
      statedMiss: statedMiss && {
        cause: statedMiss.cause,
        isForgotten: statedMiss.isForgotten,
        words: CAUSE_NAMES[statedMiss.cause ?? 'unknown'],
      },
      settings:
        settings &&
        Object.fromEntries(
          Object.entries(settings).map(([key, json]) => [
            this.kept(key, NAME),
            isDefaultSetting(key, json) ? json : this.kept(json, PARAMETER_VALUE),
          ]),
        ),
      clientVersion: call.clientVersion && this.kept(call.clientVersion, VERSION),
    } satisfies EveryField<PackedCall>;
  }

  private block(block: Block): Block {
    const { id, layer, kind, size, bytes, isError, isSizeUnknown, isCounted } = block;
    const toolName = block.toolName && this.kept(block.toolName, NAME);
    const words = KIND_WORDS[kind] ?? LAYER_WORDS[layer].name;
    return {
      id,
      layer,
      kind,
      size: figuresOf(size),
      bytes,
      isError,
      isSizeUnknown,
      isCounted,
      toolName,
      label: toolName ? `${words}: ${toolName}` : words,
      hash: this.number('hash', block.hash),
      outputHash: block.outputHash === undefined ? undefined : this.number('hash', block.outputHash),
      source: this.source(block.source),
      toolCallId: block.toolCallId && this.alias('use', block.toolCallId),
      path: block.path && this.alias('path', block.path),
      text: undefined,
      outcome: block.outcome,
      tool: block.tool && { ...NO_TOOL_FACT, effect: effectOf(block.tool) },
      description: undefined,
      setup: undefined,
      body: undefined,
    } satisfies EveryField<Block>;
  }

  private kept(value: string, allowed: RegExp): string {
    return allowed.test(value) ? value : this.alias('value', value);
  }

  private place({ file, line }: Place): Place {
    return { file: this.alias('file', file), line };
  }

  private source(source: Source): Source {
    return { ...this.place(source), byteOffset: source.byteOffset, byteLength: source.byteLength };
  }

  private alias(kind: string, value: string): string {
    return `${kind} ${this.number(kind, value)}`;
  }

  private number(kind: string, value: string | number): number {
    const known = remember(this.numbers, kind, () => new Map<string | number, number>());
    return remember(known, value, () => known.size + 1);
  }
}
