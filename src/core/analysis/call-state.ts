import type { Call } from '../model/trace';

/** The parts of a call that a later record can change. Readers replace them, and only add to `reply` and `events`. */
export interface CallState extends Pick<
  Call,
  'usage' | 'charges' | 'preamble' | 'history' | 'model' | 'timeMs' | 'statedMiss' | 'windowTokens'
> {
  call: Call;
  itemCount: number;
}

export function stateOf(call: Call): CallState {
  const { usage, charges, preamble, history, model, timeMs, statedMiss, windowTokens } = call;
  const itemCount = call.reply.length + call.events.length;
  return { call, usage, charges, preamble, history, model, timeMs, statedMiss, windowTokens, itemCount };
}

export function isUnchanged(state: CallState, call: Call | undefined): boolean {
  return (
    state.call === call &&
    state.usage === call.usage &&
    state.charges === call.charges &&
    state.preamble === call.preamble &&
    state.history === call.history &&
    state.model === call.model &&
    state.timeMs === call.timeMs &&
    state.statedMiss === call.statedMiss &&
    state.windowTokens === call.windowTokens &&
    state.itemCount === call.reply.length + call.events.length
  );
}
