import type { JSX } from 'preact';
import type { Gap } from '../../src/core/model/quantity';
import { gapWords } from '../../src/core/wording/gaps';
import { Icon } from '../controls';

/** Why the totals beside it are only a part, or less sure than a bill. */
export function Gaps({ gaps }: { gaps: Gap[] }): JSX.Element | null {
  if (gaps.length === 0) return null;
  return (
    <p class="muted small">
      <Icon name="info" /> {gaps.map((gap) => gapWords(gap)).join(' ')}
    </p>
  );
}
