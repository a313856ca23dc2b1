/** How far each key moves along a row. Home and End go past the ends, so the caller clamps. */
export const STEP_KEYS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  Home: -Infinity,
  End: Infinity,
};
