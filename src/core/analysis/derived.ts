import { remember } from '../basics/remember';
import type { Analysis } from './facts';

/** What `compute` makes of an analysis, made on first use and kept with it. `compute` is the key, so pass a named function. */
export function derived<Value>(analysis: Analysis, compute: (analysis: Analysis) => Value): Value {
  return remember(analysis.derived, compute, () => compute(analysis)) as Value;
}
