import type { CallRef } from '../model/finding';
import type { TraceView } from './call';

/** With no call, the thread's last. With no such thread, the main thread's last, which is where a live run stands. */
export function nearestCall({ threads }: TraceView, wanted: Partial<CallRef> = {}): CallRef {
  const chosen = threads.find(({ index }) => index === wanted.thread);
  const { index = 0, callCount = 1 } = chosen ?? threads[0] ?? {};
  const lastCall = callCount - 1;
  return { thread: index, call: Math.max(0, Math.min((chosen && wanted.call) ?? lastCall, lastCall)) };
}

export function isLatestCall(trace: TraceView, at: CallRef): boolean {
  const latest = nearestCall(trace);
  return at.thread === latest.thread && at.call === latest.call;
}
