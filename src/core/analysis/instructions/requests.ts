import { bodyOf } from '../../model/block';
import type { InstructionOrigin } from '../../views/instructions';
import { preview } from '../../wording/quantities';
import type { Carried, Instruction } from '../facts';
import type { Journal } from './journal';
import type { RuleBook } from './rule-book';
import { NO_MEANING } from './text/meaning';
import type { Message } from './text/message';
import type { RestatementSearch } from './text/terms';
import { has, type Token } from './text/tokens';

/** A guess: a few sentences say what the task is. */
const TASK_QUOTE_CHARS = 400;
/** A guess: "fix it" and "run that" go on with the task before them, and "speed up the weighing loop" is a new one. */
const LEAST_TASK_TERMS = 2;
/** A guess: a side question takes a few look-ups. One that takes this many tool calls has become the work. */
const LEAST_TOOL_CALLS = 6;
/** Fitted to the public runs: after so many messages that neither name the task nor say to go on, the person has left it behind. */
const MOST_OTHER_MESSAGES = 2;
/** A guess: a text that has this share of the task's terms repeats it. */
const LEAST_SHARE_OF_TASK = 0.5;

export interface Prompt {
  carried: Carried;
  message: Message;
  origin: InstructionOrigin;
  callIndex: number;
}

/** Follows which request is being worked on, and ends the rules that belonged to it. */
export class Requests {
  task: Instruction | undefined;
  /** The rules that end with the request. */
  rules: readonly Instruction[] = [];
  /** A question or a remark, which becomes the task if the agent sets to work on it. */
  candidate: Prompt | undefined;
  toolCalls = 0;
  otherMessages = 0;
  hasBegun = false;

  constructor(
    private readonly journal: Journal,
    private readonly book: RuleBook,
  ) {}

  /** True where the message opens a new request. The rules in `repeated` outlast the old one. */
  hear(prompt: Prompt, repeated: Instruction[]): boolean {
    const { message, callIndex } = prompt;
    this.set(
      'rules',
      this.rules.filter((rule) => !repeated.includes(rule)),
    );
    this.set('candidate', undefined);
    this.set('toolCalls', 0);
    if (message.isReview) {
      this.endTask(callIndex);
      return false;
    }
    if (this.opensTask(prompt)) {
      const isNew = this.hasBegun && !message.isAddition;
      if (isNew) this.endRules();
      // A rule ahead of the first request belongs to it, unless it was only "for now".
      else if (!this.hasBegun) for (const rule of this.rules) if (rule.meaning.isPassing) this.book.end(rule);
      this.begin(prompt);
      return isNew;
    }
    const isOnTask =
      message.isAssent || message.terms.some((term) => this.task?.meaning.terms.includes(term));
    this.set('otherMessages', isOnTask ? 0 : this.otherMessages + 1);
    if (this.otherMessages >= MOST_OTHER_MESSAGES) this.endTask(callIndex);
    if (
      !message.isAssent &&
      message.rules.length === 0 &&
      (message.hasLog || message.terms.length > LEAST_TASK_TERMS)
    )
      this.set('candidate', prompt);
    return false;
  }

  noteToolCall(): void {
    if (!this.candidate) return;
    this.set('toolCalls', this.toolCalls + 1);
    if (this.toolCalls < LEAST_TOOL_CALLS) return;
    this.endRules();
    // A log would say nothing as a task's quote.
    if (this.candidate.message.hasLog) this.endTask(this.book.callIndex);
    else this.begin(this.candidate);
    this.set('candidate', undefined);
  }

  bind(rule: Instruction): void {
    this.set('rules', [...this.rules, rule]);
  }

  /** Any reply names the task's words in passing, so this is for plans and summaries. */
  findRepeat(carried: Carried, search: RestatementSearch): void {
    const { task } = this;
    if (task && search.holds(task.meaning.terms, LEAST_SHARE_OF_TASK))
      this.book.mention(task, { carried, share: 0, isSaidAgain: false });
  }

  private opensTask({ message, carried }: Prompt): boolean {
    // What is typed after a slash command is its request.
    if (carried.block.body) return true;
    if (!this.hasBegun) return message.isRequest || (message.rules.length === 0 && message.terms.length > 0);
    if (!message.isRequest) return false;
    if (message.terms.length >= LEAST_TASK_TERMS) return true;
    // To commit or ship the work is to be done with it, and "fix the login" names other work.
    const namesWork = (wish: Token[]): boolean =>
      has(wish, 'edit', 'rework', 'add', 'remove') && has(wish, 'word', 'path') && message.terms.length > 0;
    return message.wishes.some((wish) => has(wish, 'commit', 'push', 'ship') || namesWork(wish));
  }

  private begin({ carried, message, origin, callIndex }: Prompt): void {
    const { block } = carried;
    const command = block.body ? `${block.label.split(' ')[0]} ` : '';
    const quote = preview(command + bodyOf(block, block.text ?? ''), TASK_QUOTE_CHARS);
    const meaning = { ...NO_MEANING, terms: message.terms };
    this.endTask(callIndex);
    const draft = {
      kind: 'task',
      origin,
      quote,
      heading: '',
      isFirm: false,
      meaning,
      saidInMessage: 0,
    } as const;
    this.set('task', this.book.add(draft, { carried, share: 0, isSaidAgain: false }, callIndex));
    this.set('hasBegun', true);
    this.set('candidate', undefined);
    this.set('otherMessages', 0);
  }

  private endTask(callIndex: number): void {
    if (this.task) this.book.end(this.task, false, callIndex);
    this.set('task', undefined);
  }

  private endRules(): void {
    for (const rule of this.rules) this.book.end(rule);
    this.set('rules', []);
  }

  private set<Key extends keyof Requests>(key: Key, value: Requests[Key]): void {
    this.journal.set<Requests, Key>(this, key, value);
  }
}
