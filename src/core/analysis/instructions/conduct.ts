import type { Block } from '../../model/block';
import type { ToolFact } from '../../model/tool-fact';
import { Deed } from './checks/deed';
import { rootAfter } from './checks/paths';
import type { Journal } from './journal';
import { Referee, type Ruling } from './referee';
import type { Saying } from './text/message';

/** A guess, which keeps a run linear: so many of the latest messages, and of the standing leaves, can allow an action. */
const MOST_SAYINGS = 24;

/** Follows what one thread does, and what the person has allowed it. */
export class Conduct {
  readonly referee: Referee;
  /** Of the request in hand. */
  passing: readonly Saying[] = [];
  standing: readonly Saying[] = [];
  last: Deed | undefined;

  constructor(private readonly journal: Journal) {
    this.referee = new Referee(journal);
  }

  get sayings(): Saying[] {
    return [...this.passing, ...this.standing];
  }

  allow(span: 'passing' | 'standing', saying: Saying): void {
    this.journal.set<Conduct, typeof span>(this, span, [...this[span].slice(1 - MOST_SAYINGS), saying]);
  }

  endRequest(): void {
    this.journal.set<Conduct, 'passing'>(this, 'passing', []);
  }

  judge(block: Block, tool: ToolFact): Ruling[] {
    const deed = new Deed(
      tool,
      block.toolName ?? '',
      this.last,
      rootAfter(this.last?.root ?? '', tool.folder),
    );
    this.journal.set<Conduct, 'last'>(this, 'last', deed);
    return this.referee.isIdle ? [] : this.referee.judge(deed, block, this.sayings);
  }
}
