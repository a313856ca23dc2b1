import { basename } from 'pathe';
import { TraceBuilder } from '../formats/reader/builder';
import type { BlockDraft } from '../messages/block-draft';
import { extend } from '../model/chain';
import type { BudgetEntry, BudgetSource } from '../views/prompts';
import { LAYER_WORDS } from '../model/layers';
import { sameInAll } from '../model/tokens';
import type { Trace } from '../model/trace';
import type { Located } from './document';
import { slotsIn, type Passage, type Prompt, type Tool } from './pieces';
import { changingSlots, firstUntraced, PACE_WORDS, sentTools, tokensBefore } from './prefix';
import type { Sizer } from './sizer';

/** One block of a context. */
export interface Item extends Pick<BlockDraft, 'layer' | 'kind' | 'text' | 'toolName' | 'path'> {
  label: string;
  at: Located;
  tokens: number;
  source: Source;
}

export type Source = Pick<BudgetSource, 'kind' | 'label'>;

/** What a client assembles at start-up, or what a prompt renders to, sized for one model. */
export interface Context {
  title: string;
  /** Says who sends it. */
  sender: string;
  items: Item[];
  stableTokens: number;
  always: BudgetEntry[];
  onDemand: BudgetEntry[];
  notLoaded: BudgetEntry[];
}

export function entryAt(
  { document, start }: Located,
  label: string,
  tokens: number | null,
  note = '',
): BudgetEntry {
  return { file: document.file, line: document.lineOf(start), label, tokens, note };
}

export function passageItem(
  passage: Passage,
  name: string,
  layer: Item['layer'],
  sizer: Sizer,
  source = layerSource(layer),
): Item {
  const label = passage.heading ? `${name} › ${passage.heading.title}` : name;
  return {
    layer,
    kind: 'text',
    label,
    text: passage.text,
    at: passage,
    tokens: sizer.passage(passage),
    source,
  };
}

export function toolItem(tool: Tool, sizer: Sizer, source = layerSource('tools')): Item {
  const { name, description, schema } = tool;
  const text = JSON.stringify({ name, description, input_schema: schema }, null, 2);
  return {
    layer: 'tools',
    kind: 'toolDefinition',
    label: name,
    toolName: name,
    text,
    at: tool,
    tokens: sizer.tool(tool),
    source,
  };
}

function layerSource(layer: Item['layer']): Source {
  return { kind: 'prompt', label: LAYER_WORDS[layer].name };
}

export function promptItems(prompt: Prompt, sizer: Sizer): Item[] {
  const tools = sentTools(prompt).map((tool) => toolItem(tool, sizer));
  const texts = prompt.pieces.flatMap((piece) => {
    const name = piece.document === prompt.document ? prompt.name : basename(piece.document.file);
    return piece.kind === 'text' && piece.text ? passageItem(piece, name, piece.role, sizer) : [];
  });
  return [...tools, ...texts];
}

/** `others` are the further prompts of its file. */
export function promptContext(prompt: Prompt, others: Prompt[], sizer: Sizer): Context {
  const items = promptItems(prompt, sizer);
  const slots = slotsIn(prompt.pieces);
  const values = new Map(slots.toReversed().map((slot) => [slot.document.slice(slot).slice(0, 60), slot]));
  const deferred = prompt.tools.filter(({ sent }) => sent.defer_loading === true);
  return {
    title: prompt.name,
    sender: items.some(({ kind }) => kind === 'text') ? 'Prompt' : 'Tool list',
    items,
    stableTokens: tokensBefore(prompt, firstUntraced(prompt) ?? changingSlots(prompt)[0], sizer),
    always: [],
    onDemand: [
      ...deferred.map((tool) => entryAt(tool, tool.name, sizer.tool(tool), 'when a tool search finds it')),
      ...[...values]
        .reverse()
        .map(([code, slot]) =>
          entryAt(
            slot,
            code,
            null,
            slot.pace === 'unknown' ? 'not traced' : `changes ${PACE_WORDS[slot.pace]}`,
          ),
        ),
    ],
    notLoaded: others.map((other) =>
      entryAt(other, other.name, tokensBefore(other, undefined, sizer), 'another prompt in this file'),
    ),
  };
}

/** A context as a trace of one call, so that all that shows a call shows it too. */
export function traceOf(
  { title, sender, items }: Context,
  file: string,
  sizer: Sizer,
  windowTokens: number | null,
): Trace {
  const builder = new TraceBuilder(file, { id: 'prompt', name: sender }, true);
  const origin = { file, line: 1, byteOffset: 0, byteLength: 0 };
  const blocks = items.map(({ at: { document, start }, tokens, ...draft }) =>
    builder.addBlock(
      { ...draft, size: sameInAll(tokens), isCounted: sizer.basis === 'counted' && draft.kind === 'text' },
      { ...origin, file: document.file, line: document.lineOf(start) },
    ),
  );
  builder.trace.title = title;
  builder.addCall(builder.addThread({ id: 'main', parentId: null, title }), {
    id: 'prompt',
    source: origin,
    model: sizer.model,
    timeMs: null,
    preamble: null,
    history: extend(null, blocks),
    isWholeRequest: true,
    reply: [],
    usage: null,
    events: [],
    windowTokens: windowTokens ?? undefined,
  });
  return builder.trace;
}
