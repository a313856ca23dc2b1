import { asCount, type JsonObject } from '../basics/json';
import type { LimitSettings } from '../model/limit-settings';
import type { ModelTraits } from '../providers/models';

/** One model, as a run of an agent used it. */
export interface ModelUse {
  model: ModelTraits;
  /** The largest window that was billed. */
  peakTokens: number;
  clientVersion?: string;
  settings: LimitSettings;
}

/** How much an agent lets its window hold. */
export interface AgentLimits {
  /** Takes the few keys that bear on the limits. A value of another type or range counts as unset. */
  pickSettings(values: JsonObject): LimitSettings;
  /** For a trace that does not state it. Null where it is unknown. Without this, it is the API's. */
  windowTokens?(use: ModelUse, apiTokens: number | null): number | null;
  /** Null where it is unknown. */
  compactsAtTokens(use: ModelUse, windowTokens: number): number | null;
}

/** For an agent of which we have not checked where it compacts. */
export const UNKNOWN_LIMITS: AgentLimits = { pickSettings: () => ({}), compactsAtTokens: () => null };

export function asTokens(value: unknown): number | undefined {
  return asCount(value) || undefined;
}

export function asShare(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 && value <= 1 ? value : undefined;
}
