import type { Charge } from '../../model/trace';
import { derived } from '../derived';
import type { Analysis, CallFacts, ThreadFacts } from '../facts';
import { REPORT_TOKENS } from '../activity/searches';
import { Agent, type Request } from './agent';
import type { Prediction } from './replayed-cache';
import type { Plan } from './sizing';

export interface ReplayedThread {
  thread: ThreadFacts;
  requests: Request[];
  /** By real call. While a sub-agent works, the size at which the thread waits. */
  inputTokens: number[];
  edits: number[];
}

/** A guess at what a sub-agent is told. */
const BRIEF_TOKENS = 300;

const NO_PLAN: Plan = { policy: {}, isCachingOff: false, calledTools: new Set(), logShares: new Map() };

export function mainThreadOf({ threads }: Analysis): ThreadFacts {
  return threads.find(({ calls }) => calls.length > 0) as ThreadFacts;
}

export function replay(analysis: Analysis, plan: Plan): ReplayedThread[] {
  const main = mainThreadOf(analysis);
  const predictions = derived(analysis, predictWithNoPolicy);
  return analysis.threads.map((thread) =>
    replayThread(thread, plan, predictions[thread.index] ?? [], thread === main),
  );
}

/** By thread and call. */
function predictWithNoPolicy({ threads }: Analysis): Prediction[][] {
  return threads.map((thread) =>
    replayThread(thread, NO_PLAN, [], false).requests.map(({ prediction }) => prediction),
  );
}

function replayThread(
  thread: ThreadFacts,
  plan: Plan,
  predictions: Prediction[],
  isMain: boolean,
): ReplayedThread {
  const agent = new Agent(thread, plan, predictions);
  const span = isMain ? plan.policy.subAgent : undefined;
  const handover = span && new Handover(agent, new Agent(thread, plan, predictions), span);
  const inputTokens: number[] = [];
  for (const call of thread.calls) {
    const start = agent.follow(call);
    const isTakenOver = handover?.step(call, start) ?? false;
    if (!isTakenOver) agent.make(call);
    inputTokens.push(agent.requests.at(-1)?.usage.inputTokens ?? 0);
  }
  const requests = agent.requests.concat(handover?.subAgent.requests ?? []);
  return { thread, requests, inputTokens, edits: agent.edits };
}

/** A sub-agent starts cold, with the same front and a brief, makes a span of calls, and hands back a report. */
class Handover {
  private firstPiece = Infinity;

  constructor(
    private readonly parent: Agent,
    readonly subAgent: Agent,
    private readonly span: { firstCall: number; lastCall: number },
  ) {}

  /** Whether the sub-agent made this call. `start` is the parent's first new piece. */
  step(call: CallFacts, start: number): boolean {
    const { parent, subAgent } = this;
    const { firstCall, lastCall } = this.span;
    if (call.index > lastCall + 1) return false;
    subAgent.follow(call);
    if (call.index < firstCall) return false;
    if (call.index === firstCall) {
      parent.send(call, BRIEF_TOKENS);
      subAgent.replaceFrom(1, BRIEF_TOKENS);
    } else this.firstPiece = Math.min(this.firstPiece, start);
    if (call.index <= lastCall) {
      subAgent.make(call);
      return true;
    }
    subAgent.send(call, REPORT_TOKENS);
    parent.replaceFrom(this.firstPiece, BRIEF_TOKENS + REPORT_TOKENS, ({ block }) => block?.layer === 'user');
    return false;
  }
}

/** A request's bill. Lines that are not its window, such as an advisor's, stay as they were. */
export function chargesOf({ call: { call, inputTokens }, usage, isAdded }: Request): Charge[] {
  if (!call.charges) return [usage];
  const own = call.charges.findLast((charge) => !charge.model && charge.inputTokens === inputTokens);
  if (isAdded) return [{ ...usage, priceFactor: own?.priceFactor }];
  return call.charges.map((charge) => (charge === own ? { ...charge, ...usage } : charge));
}
