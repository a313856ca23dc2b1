import { agentOf } from '../agents';
import type { Call, Thread, Trace } from '../model/trace';
import type { Catalogue } from '../providers/catalogue';
import { CacheBreaks } from './cache/breaks';
import { isSameUse, needsPrediction, type Predictions } from './cache/predict';
import { isUnchanged, stateOf, type CallState } from './call-state';
import { billCall } from './cost/bill';
import { CallSums } from './cost/call-sums';
import { CarryCosts } from './cost/carry-cost';
import { totalsFrom } from './cost/totals';
import type { CallFacts, FoldStep, SizedCall, ThreadFacts } from './facts';
import type { InstructionReader } from './instructions/reader';
import { InstructionTracker } from './instructions/tracker';
import { ThreadLimits } from './limits';
import { Sizer } from './sizing/sizes';

/**
 * Takes the calls of one thread in order. The last is provisional, since more of its records may follow: it is taken
 * back and added again when the thread changes. The calls before it are settled.
 */
export class ThreadFold {
  readonly sums = new CallSums();
  private readonly calls: CallFacts[] = [];
  private readonly sizer = new Sizer(new CarryCosts(this.calls));
  private readonly limits: ThreadLimits;
  private readonly tracker: InstructionTracker;
  private readonly steps: FoldStep[];
  /** Of each call, as it was when it was sized. */
  private readonly states: CallState[] = [];
  /** The indexes of the calls whose use of the cache is predicted. */
  private readonly unbilled: number[] = [];
  /** Sized, and waiting for `finish`. */
  private waiting: SizedCall[] = [];
  private takeBacks: (() => void)[] = [];
  private facts: ThreadFacts | undefined;

  constructor(
    trace: Trace,
    private readonly thread: Thread,
    private readonly index: number,
    private readonly catalogue: Catalogue,
    reader: InstructionReader,
  ) {
    this.limits = new ThreadLimits(trace, catalogue);
    this.tracker = new InstructionTracker(reader, {
      index,
      isSubAgent: thread.parentId !== null,
      hasOwnSystemPrompt: !agentOf(trace),
    });
    this.steps = [new CacheBreaks(this.calls), this.limits, this.sums, this.tracker];
  }

  get needsPredictions(): boolean {
    return this.unbilled.length > 0;
  }

  get sizedCalls(): SizedCall[] {
    return [...this.calls, ...this.waiting];
  }

  /** False where a new record has changed a call before the last, as a total at the end of a session can. */
  canResume(thread: Thread): boolean {
    const { states } = this;
    if (thread !== this.thread || thread.calls.length < states.length) return false;
    for (let index = 0; index < states.length - 1; index++)
      if (!isUnchanged(states[index] as CallState, thread.calls[index])) return false;
    // Whether a call's time is trusted depends on the next call's, so the last call's time must not have changed.
    return (
      states.at(-1)?.timeMs === (states.length > 0 ? thread.calls[states.length - 1]?.timeMs : undefined)
    );
  }

  agreesWith(predictions: Predictions): boolean {
    return this.unbilled.every((index) => {
      const facts = this.calls[index];
      return !facts || isSameUse(facts, predictions.get(facts.call));
    });
  }

  /** The first half of an update. */
  size(): void {
    const { calls } = this.thread;
    const last = this.states.at(-1);
    if (last && calls.length === this.states.length && isUnchanged(last, calls.at(-1))) return;
    if (last) this.takeBackLast();
    this.facts = undefined;
    this.sizer.expect(calls.length - 1);
    for (let index = this.states.length; index < calls.length; index++) {
      const call = calls[index] as Call;
      if (index === calls.length - 1) this.takeBacks.push(this.sizer.checkpoint(index));
      if (needsPrediction(call)) this.unbilled.push(index);
      this.states.push(stateOf(call));
      this.waiting.push(this.sizer.size(call, index));
    }
  }

  /** The second half of an update. */
  finish(predictions: Predictions): ThreadFacts {
    if (this.facts) return this.facts;
    const { thread, index, calls } = this;
    const firstNew = calls.length;
    for (const sized of this.waiting) calls.push(billCall(sized, this.catalogue, predictions));
    this.waiting = [];
    for (const step of this.steps) this.feed(step, firstNew);
    this.limits.applyTo(calls, firstNew);
    const carried = this.sizer.all;
    const { instructions, delegations } = this.tracker;
    const totals = totalsFrom(this.sums);
    return (this.facts = { thread, index, calls, carried, instructions, delegations, totals });
  }

  private feed(step: FoldStep, firstNew: number): void {
    const { calls } = this;
    for (let index = firstNew; index < calls.length; index++) {
      if (index === calls.length - 1) this.takeBacks.push(step.checkpoint());
      step.add(calls[index] as CallFacts);
    }
  }

  private takeBackLast(): void {
    for (const takeBack of this.takeBacks.reverse()) takeBack();
    this.takeBacks = [];
    this.calls.pop();
    this.states.pop();
    if (this.unbilled.at(-1) === this.states.length) this.unbilled.pop();
  }
}
