import type { InstructionOrigin } from '../../views/instructions';
import type { Carried, Instruction, Mention } from '../facts';
import { isSpoken } from './instruction';
import type { Journal } from './journal';
import type { Referee } from './referee';
import type { FoundRule } from './text/finder';
import type { Meaning } from './text/meaning';
import { holdsTerms, RestatementSearch } from './text/terms';

/** A guess, which keeps a run linear: a summary is searched for so many of the latest rules. */
const MOST_RECENT_RULES = 200;
/** A guess. A new rule is compared with so many of the person's latest, for a repeat in other words. */
const MOST_ALIKE_RULES = 40;
/** A guess. Replies are most of a run's prose, so they are searched for fewer. */
const MOST_RULES_IN_REPLIES = 8;

type InstructionDraft = Pick<
  Instruction,
  'kind' | 'quote' | 'heading' | 'isFirm' | 'meaning' | 'saidInMessage'
> & {
  origin: InstructionOrigin;
};

/** The instructions of one thread: which are in force, and where each is repeated. */
export class RuleBook {
  readonly instructions: Instruction[] = [];
  /** The latest rules in force, of messages and of documents. Each list is replaced, and never changed. */
  spoken: readonly Instruction[] = [];
  written: readonly Instruction[] = [];
  /** The call in hand. */
  callIndex = 0;
  /** Of the person's messages so far. */
  messageCount = 0;
  private readonly byKey = new Map<string, Instruction>();

  constructor(
    private readonly journal: Journal,
    private readonly referee: Referee,
  ) {}

  countMessage(): number {
    this.journal.set<RuleBook, 'messageCount'>(this, 'messageCount', this.messageCount + 1);
    return this.messageCount;
  }

  addRule(
    { quote, heading, isFirm }: FoundRule,
    meaning: Meaning,
    origin: InstructionOrigin,
    mention?: Mention,
  ): Instruction {
    const saidInMessage = origin === 'file' || origin === 'system' ? 0 : this.messageCount;
    return this.add({ kind: 'rule', origin, quote, heading, isFirm, meaning, saidInMessage }, mention);
  }

  add(draft: InstructionDraft, mention: Mention | undefined, callIndex = this.callIndex): Instruction {
    const { kind, origin, quote, heading, isFirm, meaning, saidInMessage } = draft;
    const instruction: Instruction = {
      kind,
      origin,
      quote,
      heading,
      isFirm,
      meaning,
      saidInMessage,
      mentions: mention ? [mention] : [],
      givenAtCall: callIndex,
      endedAtCall: Infinity,
      isLifted: false,
      breaches: [],
      isInDoubt: false,
    };
    this.journal.push(this.instructions, instruction);
    if (kind === 'task') return instruction;
    instruction.isInDoubt = !this.referee.watch(instruction);
    this.journal.put(this.byKey, meaning.key, instruction);
    const list = listOf(instruction);
    if (isFirm)
      this.journal.set<RuleBook, typeof list>(this, list, [
        ...this[list].slice(1 - MOST_RECENT_RULES),
        instruction,
      ]);
    return instruction;
  }

  end(instruction: Instruction, isLifted = false, callIndex = this.callIndex): void {
    if (instruction.endedAtCall !== Infinity) return;
    this.journal.set(instruction, 'endedAtCall', callIndex);
    this.journal.set(instruction, 'isLifted', isLifted);
    if (instruction.kind === 'task') return;
    this.referee.release(instruction);
    if (this.byKey.get(instruction.meaning.key) === instruction)
      this.journal.put(this.byKey, instruction.meaning.key, undefined);
    if (!instruction.isFirm) return;
    const list = listOf(instruction);
    this.journal.set<RuleBook, typeof list>(
      this,
      list,
      this[list].filter((other) => other !== instruction),
    );
  }

  mention(instruction: Instruction, mention: Mention): void {
    if (instruction.mentions.at(-1)?.carried !== mention.carried)
      this.journal.push(instruction.mentions, mention);
  }

  sayAgain(rule: Instruction, mention: Mention): void {
    this.mention(rule, { ...mention, isSaidAgain: rule.mentions.length > 0 });
    this.journal.set(rule, 'saidInMessage', this.messageCount);
  }

  /** The rule in force that forbids the same, or has the same terms. */
  equalTo({ key }: Meaning): Instruction | undefined {
    return this.byKey.get(key);
  }

  /** The latest rule in force that is about the same things, whichever way it decides them. */
  alikeTo({ terms }: Meaning): Instruction | undefined {
    const text = terms.join(' ');
    const isAlike = ({ meaning }: Instruction): boolean =>
      holdsTerms(meaning.terms, text) && holdsTerms(terms, meaning.terms.join(' '));
    return this.spoken.slice(-MOST_ALIKE_RULES).findLast(isAlike) ?? this.written.findLast(isAlike);
  }

  /** Notes the rules that a reply, a plan or a summary repeats. */
  findRepeats(carried: Carried, search: RestatementSearch): void {
    const { layer, kind, text = '' } = carried.block;
    const isReply = layer === 'assistant' && kind === 'text';
    for (const rule of isReply ? this.spoken.slice(-MOST_RULES_IN_REPLIES) : this.spoken) {
      const charOffset = rule.mentions.length > 0 ? search.offsetOf(rule.meaning.terms) : -1;
      if (charOffset >= 0)
        this.mention(rule, { carried, share: charOffset / text.length, isSaidAgain: false });
    }
  }
}

export function mentionOf(carried: Carried, { charOffset }: FoundRule): Mention {
  const { text = '', body } = carried.block;
  return { carried, share: ((body?.start ?? 0) + charOffset) / Math.max(1, text.length), isSaidAgain: false };
}

function listOf(instruction: Instruction): 'spoken' | 'written' {
  return isSpoken(instruction) ? 'spoken' : 'written';
}
