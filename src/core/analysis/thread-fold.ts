import { agentOf } from '../agents';
import type { Call, Thread, Trace } from '../model/trace';
import type { Catalogue } from '../providers/catalogue';
import { CacheBreaks } from './cache/breaks';
import { isSameUse, needsPrediction, type Predictions } from './cache/predict';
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
  /** The same as `calls`, and after them those that wait for `finish`. */
  readonly sizedCalls: SizedCall[] = [];
  private readonly calls: CallFacts[] = [];
  private readonly sizer = new Sizer(new CarryCosts(this.calls));
  private readonly limits: ThreadLimits;
  private readonly tracker: InstructionTracker;
  private readonly steps: FoldStep[];
  /** The indexes of the calls whose use of the cache is predicted. */
  private readonly unbilled: number[] = [];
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

  /** The provisional call, and those that have come since. */
  get unsettledCalls(): Call[] {
    return this.thread.calls.slice(Math.max(0, this.sizedCalls.length - 1));
  }

  /** False where a new record has changed a settled call, as a total at the end of a session can. */
  canResume(thread: Thread, amendedSettled: ReadonlySet<Call>): boolean {
    if (thread !== this.thread) return false;
    return amendedSettled.size === 0 || !thread.calls.some((call) => amendedSettled.has(call));
  }

  agreesWith(predictions: Predictions): boolean {
    return this.unbilled.every((index) => {
      const facts = this.calls[index];
      return !facts || isSameUse(facts, predictions.get(facts.call));
    });
  }

  /** The first half of an update. */
  size(amended: ReadonlySet<Call>): void {
    const { sizedCalls } = this;
    const { calls } = this.thread;
    const last = sizedCalls.at(-1);
    if (last && calls.length === sizedCalls.length && !amended.has(last.call)) return;
    if (last) this.takeBackLast();
    this.facts = undefined;
    this.sizer.expect(calls.length - 1);
    for (let index = sizedCalls.length; index < calls.length; index++) {
      const call = calls[index] as Call;
      if (index === calls.length - 1) this.takeBacks.push(this.sizer.checkpoint(index));
      if (needsPrediction(call)) this.unbilled.push(index);
      sizedCalls.push(this.sizer.size(call, index));
    }
  }

  /** The second half of an update. */
  finish(predictions: Predictions): ThreadFacts {
    if (this.facts) return this.facts;
    const { thread, index, calls, sizedCalls, sums } = this;
    const firstNew = calls.length;
    for (let at = firstNew; at < sizedCalls.length; at++)
      sizedCalls[at] = calls[at] = billCall(sizedCalls[at] as SizedCall, this.catalogue, predictions);
    for (const step of this.steps) this.feed(step, firstNew);
    this.limits.applyTo(calls, firstNew);
    const carried = this.sizer.all;
    const { instructions, delegations } = this.tracker;
    const totals = totalsFrom(sums);
    const totalsLacking: ThreadFacts['totalsLacking'] = (gaps) => totalsFrom(sums, gaps);
    return (this.facts = { thread, index, calls, carried, instructions, delegations, totals, totalsLacking });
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
    this.sizedCalls.pop();
    if (this.unbilled.at(-1) === this.calls.length) this.unbilled.pop();
  }
}
