import type { Block } from '../../model/block';
import type { CacheControl, CacheLevel } from '../../model/cache';
import type { Call } from '../../model/trace';
import { cacheRulesOf, settingInForce } from '../../providers/cache-rules';
import { digest } from '../../tokens/digest';
import type { SizedCall, Slot } from '../facts';
import { tailOf, unrecordedTokens } from '../window';
import { contentKey, isSwitchedOn, sharesPosition } from './content';
import { extendPrefix, type Prefix } from './prefix';
import type { Breakpoint } from './prefix-cache';

const UNASKED: CacheControl = { markers: [], automatic: { ttl: null } };

/** What a call asked of the cache. Undefined where the provider caches only on request, and the trace has no request. */
export function controlOf({ cacheControl, model }: Call): CacheControl | undefined {
  return cacheControl ?? (cacheRulesOf(model)?.isOptIn === false ? UNASKED : undefined);
}

/** One call's window as the cache sees it. */
export interface Layout {
  /** The tools and the system prompt. */
  front: Prefix;
  end: Prefix;
  breakpoints: Breakpoint[];
}

/** What comes ahead of the history, as the call at `callIndex` first sent it. */
interface Start {
  callIndex: number;
  preamble: Slot | null;
  settingsKey: number;
  front: Prefix;
  history: Prefix;
}

/** Lays out the calls of one thread in turn, at the cost of what each changed. The last may be given again. */
export class Layouts {
  private readonly bySlot = new Map<Slot, Prefix>();
  private readonly byBlock = new Map<Block, Prefix>();
  private start: Start | undefined;
  private lastCall: Call | undefined;

  of(sized: SizedCall): Layout {
    const { front, history } = this.startOf(sized);
    const added = tailOf(sized.history, (slot) => !this.bySlot.has(slot));
    const kept = added[0] ? added[0].previous : sized.history;
    const end = added.reduce(
      (prefix, slot) => this.add(prefix, slot),
      (kept && this.bySlot.get(kept)) ?? history,
    );
    const { markers = [], automatic } = controlOf(sized.call) ?? {};
    const breakpoints = markers.flatMap(({ block, ttl }) => {
      const prefix = this.byBlock.get(block);
      return prefix ? { prefix, ttl } : [];
    });
    if (automatic) breakpoints.push({ prefix: end, ttl: automatic.ttl });
    return { front, end, breakpoints };
  }

  /** The key of each level (tools, system, messages) includes its settings, so changing one loses the cache from there on. */
  private startOf(sized: SizedCall): Start {
    const { call, preamble, index: callIndex } = sized;
    const { start, lastCall } = this;
    this.lastCall = call;
    const kept = start?.preamble === preamble && start.callIndex < callIndex ? start : undefined;
    if (kept && lastCall !== call && lastCall?.model === call.model && lastCall.settings === call.settings)
      return kept;
    const [tools, system, messages] = [
      levelKey(call, 'tools'),
      levelKey(call, 'system'),
      levelKey(call, 'messages'),
    ];
    const settingsKey = digest([tools, system, messages]);
    if (kept?.settingsKey === settingsKey) return kept;
    this.bySlot.clear();
    this.byBlock.clear();
    const slots = tailOf(preamble);
    const isSwitch = ({ carried }: Slot): boolean => isSwitchedOn(carried.block, call);
    const toolsEnd = slots.findLastIndex(
      (slot) => slot.carried.block.kind === 'toolDefinition' && !isSwitch(slot),
    );
    const isTool = (slot: Slot, index: number): boolean => index <= toolsEnd && !isSwitch(slot);
    let front = extendPrefix(null, tools, 0, true);
    for (const slot of slots.filter(isTool)) front = this.add(front, slot);
    front = extendPrefix(front, system, 0, true);
    for (const slot of slots.filter((each, index) => !isTool(each, index))) front = this.add(front, slot);
    const history = extendPrefix(front, messages, unrecordedTokens(sized), true);
    return (this.start = { callIndex, preamble, settingsKey, front, history });
  }

  private add(previous: Prefix, slot: Slot): Prefix {
    const { block, tokens } = slot.carried;
    const prefix = extendPrefix(previous, contentKey(block), tokens, sharesPosition(slot));
    this.bySlot.set(slot, prefix);
    this.byBlock.set(block, prefix);
    return prefix;
  }
}

function levelKey({ model, settings }: Call, level: CacheLevel): number {
  const levels = Object.entries(cacheRulesOf(model)?.settingLevels ?? {});
  return digest(
    levels.flatMap(([name, own]) => (own === level ? (settingInForce(settings, name) ?? '') : [])),
  );
}
