import type { AgentAdjustment } from './policy';

/** Who can act: a setting that we can write, a habit of the user's, the user's own code, or nobody. */
export type Lever = 'setting' | 'habit' | 'code' | 'none';

export const LEVER_NAMES: Record<Lever, string> = {
  setting: 'A setting',
  habit: 'A habit',
  code: 'Your code',
  none: 'Out of your hands',
};

/** What to do, in the terms of the agent that made the run. */
export interface Advice {
  lever: Lever;
  remedy: string;
  /** It saves money by taking something from the model. */
  isTradeOff: boolean;
  /** What is traded is the model itself. */
  changesModel?: true;
  /** The settings that `ctxprof apply` and the editor can write for it. */
  apply?: AgentAdjustment;
}
