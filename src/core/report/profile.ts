import type { Analysis } from '../analysis/facts';
import type { ReadTexts } from '../model/block';
import type { Finding } from '../model/finding';

/** A trace as it stood at one moment, with all that is known of it. */
export interface Profile {
  analysis: Analysis;
  findings: Finding[];
  textsOf: ReadTexts;
  /** Long work that nobody waits for awaits this between its steps. It rejects once the profile is out of date. */
  giveWay?: () => Promise<void>;
}
