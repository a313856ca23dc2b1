import type { Severity } from './finding';

/** A user's own figures for a model. Prices are US dollars per million tokens. */
export interface ModelOverride {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  longCacheWrite?: number;
  windowTokens?: number;
}

/** Heuristics: no study gives a safe length or position for today's models. */
export interface PositionSettings {
  shortWindowTokens: number;
  longWindowTokens: number;
  farFromStartTokens: number;
  farFromEndTokens: number;
}

export interface Settings {
  /** By model id. */
  models: Record<string, ModelOverride>;
  position: PositionSettings;
  /** By rule id. */
  rules: Record<string, Severity | 'off'>;
}

export const DEFAULT_SETTINGS: Settings = {
  models: {},
  position: {
    shortWindowTokens: 4_000,
    longWindowTokens: 32_000,
    farFromStartTokens: 4_000,
    farFromEndTokens: 20_000,
  },
  rules: {},
};
