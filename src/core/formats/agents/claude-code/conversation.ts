import { appended } from '../../../basics/appended';
import type { Block, Place } from '../../../model/block';
import { extend, rewrite, type Chain } from '../../../model/chain';
import type { Call, CallEvent, Thread } from '../../../model/trace';

// A transcript is a tree of records, but parallel tool calls fork it without being branches. So
// records are grouped into steps, one for each reply, and only a second prompt makes a real branch.

/** What one record adds to the next request. */
export interface RecordContent {
  blocks: Block[];
  /** Where in the user's message it is sent. Files list these in another order. */
  slot: 'result' | 'lead' | 'prompt' | 'trail';
  event: CallEvent | undefined;
  /** Shorter stand-ins for earlier tool results, by tool call id. */
  replacements: Map<string, Block> | undefined;
  loadsTools: string[] | undefined;
}

/** What a request sent, beyond its preamble. */
export interface RequestHistory {
  history: Chain;
  thinkingBlocks: number;
  /** Deferred tools: true once the definition is in the history. */
  loadedTools: ReadonlyMap<string, boolean>;
}

/** A reply, the window that it answered, and what has followed it. */
export interface Step {
  thread: Thread;
  /** Null before the first reply, and after a compaction. */
  call: Call | null;
  sent: RequestHistory;
  entries: RecordContent[];
}

/** Where a record stands: its step, and how many of that step's entries it comes after. */
export interface Tip {
  step: Step;
  entryCount: number;
  blocks: readonly Block[];
  timeMs: number | null;
}

export function firstTip(thread: Thread): Tip {
  const sent = { history: null, thinkingBlocks: 0, loadedTools: new Map() };
  return {
    step: { thread, call: null, sent, entries: [] },
    entryCount: 0,
    blocks: [],
    timeMs: null,
  };
}

/** The step that a child of `parent` continues: a copy cut short, if a prompt has been added since. */
export function stepAfter({ step, entryCount }: Tip): Step {
  for (let index = entryCount; index < step.entries.length; index++) {
    if (step.entries[index]?.event?.kind === 'prompt')
      return { ...step, entries: step.entries.slice(0, index) };
  }
  return step;
}

export function append(parent: Tip, entry: RecordContent, timeMs: number | null): Tip {
  const step = entry.slot === 'result' ? parent.step : stepAfter(parent);
  step.entries = appended(step.entries, [entry]);
  return { step, entryCount: step.entries.length, blocks: entry.blocks, timeMs };
}

const NO_BLOCKS: readonly Block[] = [];

/** For a record that adds nothing. */
export function passThrough({ step, entryCount, timeMs }: Tip): Tip {
  return { step, entryCount, blocks: NO_BLOCKS, timeMs };
}

/** The person wrote, and no tool loop is under way. */
export function opensTurn({ entries }: Step): boolean {
  return (
    entries.some(({ event }) => event?.kind === 'prompt') && !entries.some(({ slot }) => slot === 'result')
  );
}

const SLOT_ORDER: RecordContent['slot'][] = ['result', 'lead', 'prompt', 'trail'];

/** What the request that follows `step` holds. */
export function sentAfter(step: Step): RequestHistory {
  const { sent, call, entries } = step;
  let history = extend(sent.history, call?.reply ?? NO_BLOCKS);
  for (const { blocks } of entries.length > 1 ? entries.toSorted(bySlot) : entries)
    history = extend(history, blocks);
  let { loadedTools, thinkingBlocks } = sent;
  for (let link = history; link && link !== sent.history; link = link.previous)
    if (link.block.kind === 'thinking') thinkingBlocks++;
  for (const { replacements, loadsTools } of entries) {
    if (replacements) history = rewrite(history, (block) => replace(block, replacements));
    if (loadsTools) loadedTools = withUnplaced(loadedTools, loadsTools);
  }
  return { history, thinkingBlocks, loadedTools };
}

function bySlot(a: RecordContent, b: RecordContent): number {
  return SLOT_ORDER.indexOf(a.slot) - SLOT_ORDER.indexOf(b.slot);
}

function withUnplaced(loadedTools: ReadonlyMap<string, boolean>, names: string[]): Map<string, boolean> {
  return new Map([...loadedTools, ...names.map((name) => [name, loadedTools.get(name) ?? false] as const)]);
}

function replace(block: Block, replacements: Map<string, Block>): Block | null {
  const standIn = replacements.get(block.toolCallId ?? '');
  if (!standIn) return block;
  if (block.kind === 'media') return null;
  return block.kind === 'toolResult' ? standIn : block;
}

export function withoutThinking(sent: RequestHistory): RequestHistory {
  const drop = (block: Block): Block | null => (block.kind === 'thinking' ? null : block);
  return { ...sent, history: rewrite(sent.history, drop, sent.thinkingBlocks), thinkingBlocks: 0 };
}

export function eventAt(kind: CallEvent['kind'], { file, line }: Place): CallEvent {
  return { kind, place: { file, line } };
}
