import type { Block } from '../../model/block';
import type { CacheLevel, ChangeKind, Difference } from '../../model/cache';
import { cacheRulesOf, settingInForce } from '../../providers/cache-rules';
import { traitsOf } from '../../providers/models';
import type { SizedCall, Slot } from '../facts';
import { offsetIn, tailOf } from '../window';
import { isSameContent, isSwitchedOn } from './content';

type SlotLists = [was: Slot[], is: Slot[]];
type BlockChange = Pick<Difference, 'kind' | 'before' | 'after'>;

/** Guesses: the note that replaces a cleared result is a sentence or two, and far shorter than the result. */
const MOST_STAND_IN_BYTES = 200;
const LEAST_CLEARED_FACTOR = 3;
/** A guess that bounds the work for a list of tools or messages that changed throughout. */
const MOST_CHANGES = 20;
/** A guess at how many edited blocks a reader wants named. */
const MOST_EDITS = 3;

/** In the order in which the cache matches. Empty where the later window only appends, as far as the trace records. */
export function differencesBetween(earlier: SizedCall, later: SizedCall): Difference[] {
  const [from, to] = [traitsOf(earlier.call.model).name, traitsOf(later.call.model).name];
  const isSwitch = from && to && !isSameModel(from, to);
  const removed = tailOf(earlier.history, (slot) => slot.lastCall < later.index);
  const added = removed.length > 0 ? tailOf(later.history, (slot) => slot.firstCall > earlier.index) : [];
  return [
    ...(isSwitch ? [valueChange('model', 'tools', 0, { name: 'model', before: from, after: to })] : []),
    ...frontDifferences(earlier, later),
    ...settingChanges(earlier, later, 'messages'),
    ...blockChanges(earlier, 'messages', removed, added),
  ];
}

/** The differences in the tools, the system prompt and their settings. The calls may be of different threads. */
export function frontDifferences(earlier: SizedCall, later: SizedCall): Difference[] {
  const [was, is] = changedPreambles(earlier, later);
  const isTool = ({ carried }: Slot): boolean => carried.block.kind === 'toolDefinition';
  const isPrompt = (slot: Slot): boolean => !isTool(slot);
  return [
    ...settingChanges(earlier, later, 'tools'),
    ...blockChanges(earlier, 'tools', was.filter(isTool), is.filter(isTool)),
    ...settingChanges(earlier, later, 'system'),
    ...blockChanges(earlier, 'system', was.filter(isPrompt), is.filter(isPrompt)),
  ];
}

/** A request may name an alias, where a response names the dated model behind it. */
export function isSameModel(oneId: string, otherId: string): boolean {
  if (oneId === otherId) return true;
  const [a, b] = [traitsOf(oneId).name, traitsOf(otherId).name];
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  const alias = short.replace(/-latest$/, '');
  return a === b || (long.startsWith(alias) && /^-[\d-]{8,10}$/.test(long.slice(alias.length)));
}

/** Both are empty where nothing changed, and where one side is recorded less fully than the other. */
function changedPreambles(earlier: SizedCall, later: SizedCall): SlotLists {
  const { isWholeRequest } = later.call;
  const isComparable =
    earlier.call.isWholeRequest === isWholeRequest &&
    (isWholeRequest || (earlier.preamble && later.preamble));
  if (!isComparable || earlier.preamble === later.preamble) return [[], []];
  const sent = ({ preamble, call }: SizedCall): Slot[] =>
    tailOf(preamble).filter(
      ({ carried: { block } }) => block.kind !== 'framing' && !isSwitchedOn(block, call),
    );
  return [sent(earlier), sent(later)];
}

function settingChanges(earlier: SizedCall, later: SizedCall, level: CacheLevel): Difference[] {
  const [was, is] = [earlier.call.settings, later.call.settings];
  if (!was || !is || was === is) return [];
  return Object.entries(cacheRulesOf(later.call.model)?.settingLevels ?? {})
    .filter(([name, own]) => own === level && settingInForce(was, name) !== settingInForce(is, name))
    .map(([name]) =>
      valueChange('setting', level, startOf(earlier, level), { name, before: was[name], after: is[name] }),
    );
}

function valueChange(
  kind: ChangeKind,
  level: CacheLevel,
  tokenOffset: number,
  value: Difference['value'],
): Difference {
  return { kind, level, tokenOffset, tokens: 0, before: null, after: null, value };
}

export function startOf(sized: SizedCall, level: CacheLevel): number {
  if (level === 'tools') return 0;
  const { history, preamble, inputTokens, scale } = sized;
  if (level === 'messages')
    return history ? offsetIn(sized, history) - Math.round(history.offsetTokens * scale) : inputTokens;
  const lastTool = tailOf(preamble).findLast(({ carried }) => carried.block.kind === 'toolDefinition');
  return lastTool ? offsetIn(sized, lastTool) + lastTool.carried.tokens : 0;
}

/** The first change of each kind, and the first few edited blocks, since each edit can have a reason of its own. */
function blockChanges(earlier: SizedCall, level: CacheLevel, was: Slot[], is: Slot[]): Difference[] {
  const changes: Difference[] = [];
  let [old, fresh] = [was, is];
  for (let round = 0; round < MOST_CHANGES; round++) {
    const change = firstBlockChange(earlier, level, old, fresh);
    if (!change) break;
    const alike = changes.filter((other) => isSameKind(other, change));
    if (alike.length < (change.kind === 'block-edited' ? MOST_EDITS : 1)) changes.push(change);
    [old, fresh] = level === 'tools' ? otherTools(change, old, fresh) : blocksAfter(change, old, fresh);
  }
  return changes;
}

/** Dropped thinking is a cause of its own, apart from other removed blocks. */
function isSameKind(a: Difference, b: Difference): boolean {
  return a.kind === b.kind && (a.before?.kind === 'thinking') === (b.before?.kind === 'thinking');
}

function otherTools({ before, after }: Difference, old: Slot[], fresh: Slot[]): SlotLists {
  const names = [before?.toolName, after?.toolName];
  const isOther = ({ carried }: Slot): boolean => !names.includes(carried.block.toolName);
  return [old.filter(isOther), fresh.filter(isOther)];
}

/** Both lists from where they line up again after a change. Empty where they do not, as after a compaction. */
function blocksAfter({ before, after, level }: Difference, was: Slot[], is: Slot[]): SlotLists {
  const [allOld, allFresh] = [blocksIn(was), blocksIn(is)];
  const start = sharedCount(allOld, allFresh);
  const [old, fresh] = [allOld.slice(start), allFresh.slice(start)];
  const skipping = (oldCount: number, freshCount: number): SlotLists => [
    was.slice(start + oldCount),
    is.slice(start + freshCount),
  ];
  if (!old[0] || !fresh[0]) return [[], []];
  if (!after) return skipping(indexOf(old, fresh[0]), 0);
  if (!before) return skipping(0, indexOf(fresh, old[0]));
  // The parts of a system prompt keep their order, even where all of them change.
  const isLinedUp = level === 'system' && old.length === fresh.length;
  return isLinedUp || isEditInPlace(old, fresh) ? skipping(1, 1) : [[], []];
}

function blocksIn(slots: Slot[]): Block[] {
  return slots.map(({ carried }) => carried.block);
}

function sharedCount(old: Block[], fresh: Block[]): number {
  const index = old.findIndex((block, at) => !fresh[at] || !isSameContent(block, fresh[at]));
  return index < 0 ? old.length : index;
}

/** Where the next blocks agree, the first was changed in place, even if its text recurs elsewhere. */
function isEditInPlace(old: Block[], fresh: Block[]): boolean {
  return old[1] !== undefined && fresh[1] !== undefined && isSameContent(old[1], fresh[1]);
}

function firstBlockChange(earlier: SizedCall, level: CacheLevel, was: Slot[], is: Slot[]): Difference | null {
  const [old, fresh] = [blocksIn(was), blocksIn(is)];
  const index = sharedCount(old, fresh);
  const slot = was[index];
  // Appending to the messages moves nothing. Appending to the tools or the system prompt moves all after it.
  if (!slot && (level === 'messages' || index === fresh.length)) return null;
  const tokenOffset = slot
    ? offsetIn(earlier, slot)
    : startOf(earlier, level === 'tools' ? 'system' : 'messages');
  const rests = [old.slice(index), fresh.slice(index)] as const;
  const change = level === 'tools' ? toolChange(...rests) : messageChange(...rests);
  const isSlide = change.kind === 'block-removed' && slot !== undefined && slid(slot, rests[0], rests[1][0]);
  const kind = isSlide ? 'window-slid' : change.kind;
  return { ...change, kind, level, tokenOffset, tokens: slot?.carried.tokens ?? 0 };
}

function toolChange(old: Block[], fresh: Block[]): BlockChange {
  const [before = null, after = null] = [old[0], fresh[0]];
  const holds = (tools: Block[], tool: Block): boolean =>
    tools.some(({ toolName }) => toolName === tool.toolName);
  if (before && !holds(fresh, before)) return { kind: 'tool-removed', before, after: null };
  if (after && !holds(old, after)) return { kind: 'tool-added', before: null, after };
  return { kind: before?.toolName === after?.toolName ? 'tool-edited' : 'tools-reordered', before, after };
}

function messageChange(old: Block[], fresh: Block[]): BlockChange {
  const [before = null, after = null] = [old[0], fresh[0]];
  if (!before) return { kind: 'block-inserted', before, after };
  if (!after) return { kind: 'block-removed', before, after };
  const isInPlace = isEditInPlace(old, fresh);
  if (!isInPlace && indexOf(old, after) > 0) return { kind: 'block-removed', before, after: null };
  if (!isInPlace && indexOf(fresh, before) > 0) return { kind: 'block-inserted', before: null, after };
  const isCleared =
    before.kind === after.kind &&
    before.toolCallId === after.toolCallId &&
    after.bytes <= MOST_STAND_IN_BYTES &&
    before.bytes > Math.max(MOST_STAND_IN_BYTES, after.bytes * LEAST_CLEARED_FACTOR);
  return { kind: isCleared ? 'block-cleared' : 'block-edited', before, after };
}

function indexOf(blocks: Block[], wanted: Block): number {
  return blocks.findIndex((block) => isSameContent(block, wanted));
}

/** The oldest messages left and later ones moved up. The opening message may have been kept. */
function slid({ isPreamble, previous }: Slot, old: Block[], next: Block | undefined): boolean {
  if (isPreamble || !next || previous?.previous) return false;
  return old.slice(0, indexOf(old, next)).some(({ kind }) => kind !== 'thinking');
}
