import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { CacheOverview } from '../../../src/core/views/cache';
import { formatShare } from '../../../src/core/wording/quantities';
import { useSend, useTrace } from '../../host';
import { percent, Section } from '../../parts/basics';

/** More columns than this have no room for a gap between them. */
const MOST_SPACED_COLUMNS = 150;

/** A column for each call of the thread, filled as far as it read from cache. Dragging across selects a call. */
export function HitRates({
  overview: { hitRates, breaks, basis },
}: {
  overview: CacheOverview;
}): JSX.Element | null {
  const send = useSend();
  const { at } = useTrace();
  const paths = useMemo(() => pathsOf(hitRates, breaks), [hitRates, breaks]);
  if (hitRates.length < 2 || !basis) return null;
  const selected = hitRates[at.call] ?? null;
  const key = (
    <span class="cache-key">
      <span>
        <span class="swatch hit" /> read
      </span>
      <span>
        <span class="swatch missed" /> break
      </span>
    </span>
  );
  return (
    <Section title="Hit rate by call" aside={breaks.length > 0 && key}>
      <div class="hit-rates">
        <svg viewBox={`0 0 ${hitRates.length} 1`} preserveAspectRatio="none" aria-hidden="true">
          <path class="hit" d={paths.hit} />
          <path class="missed" d={paths.missed} />
        </svg>
        <div
          class="selected"
          style={{ left: percent(at.call / hitRates.length), width: percent(1 / hitRates.length) }}
        />
        <input
          type="range"
          aria-label="Hit rate by call"
          aria-valuetext={`Call ${at.call + 1}: ${selected === null ? 'unknown' : formatShare(selected)}`}
          min={1}
          max={hitRates.length}
          value={at.call + 1}
          style={{ inset: `0 ${percent(0.5 / hitRates.length)}` }}
          onInput={(event) =>
            send('selectCall', { thread: at.thread, call: event.currentTarget.valueAsNumber - 1 })
          }
        />
      </div>
    </Section>
  );
}

function pathsOf(
  hitRates: CacheOverview['hitRates'],
  breaks: CacheOverview['breaks'],
): { hit: string; missed: string } {
  const width = hitRates.length > MOST_SPACED_COLUMNS ? 1 : 0.85;
  const column = (call: number, from: number, to: number): string =>
    `M${call + (1 - width) / 2} ${(1 - from).toFixed(3)}h${width}V${(1 - to).toFixed(3)}h-${width}z`;
  return {
    hit: hitRates.map((rate, call) => (rate ? column(call, 0, rate) : '')).join(''),
    missed: breaks.map(({ call }) => column(call, hitRates[call] ?? 0, 1)).join(''),
  };
}
