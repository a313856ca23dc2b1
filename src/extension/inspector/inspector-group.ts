import type { Position, Selection } from '../traces/shown-trace';

interface Selectable {
  selection: Selection | undefined;
  choose(choice: Partial<Selection>): void;
}

/** All that is needed of an inspector's tab. Two tabs of one file are never in the same column. */
interface Tab {
  readonly viewColumn: number | undefined;
}

/**
 * The inspectors of one trace. The one that was used last leads: it shares its call with the side panel.
 * Each of the others is parked where it stood, until it is used again.
 */
export class InspectorGroup {
  private leader: Tab | undefined;
  private readonly parked = new Map<Tab, Position>();

  constructor(private readonly trace: Selectable) {}

  /** After a reload, a tab that was parked is parked again. */
  add(tab: Tab): void {
    const position = this.trace.selection?.parked?.[tab.viewColumn ?? 0];
    if (position) this.parked.set(tab, position);
    else this.lead(tab);
  }

  /** Undefined for the leader, and for a position in another of the file's runs. */
  positionOf(tab: Tab): Position | undefined {
    const position = this.parked.get(tab);
    return position?.run === this.trace.selection?.run ? position : undefined;
  }

  lead(tab: Tab): void {
    const former = this.leader;
    this.leader = tab;
    if (former === tab || (!former && !this.parked.has(tab))) return;
    const own = this.positionOf(tab);
    const { run, thread = 0, call, tab: page } = this.trace.selection ?? {};
    if (former) this.parked.set(former, { run, thread, call, tab: page });
    this.parked.delete(tab);
    this.save(own ? { thread: own.thread, call: own.call, tab: own.tab } : {});
  }

  remove(tab: Tab): void {
    if (this.leader === tab) this.leader = undefined;
    if (this.parked.delete(tab)) this.save({});
  }

  private save(choice: Partial<Selection>): void {
    const byColumn = [...this.parked].map(
      ([{ viewColumn = 0 }, position]) => [viewColumn, position] as const,
    );
    this.trace.choose({ ...choice, parked: Object.fromEntries(byColumn) });
  }
}
