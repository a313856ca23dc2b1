import type { ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatTokens, plural } from '../../src/core/wording/quantities';
import { largestOf } from '../../src/core/basics/sums';
import type { Timeline } from '../../src/core/views/call';
import { ChartCanvas } from '../charts/chart-canvas';
import { usePalette, type Palette } from '../charts/theme';
import { useQuery, useSend, useTrace } from '../host';
import { percent, Section } from '../parts/basics';
import { CallStepper } from '../parts/call-stepper';

/** The window's size at every call. Dragging across it selects a call. */
export function Scrubber(): JSX.Element | null {
  const { at } = useTrace();
  const timeline = useQuery('timeline', { thread: at.thread }).value;
  if (!timeline || timeline.inputTokens.length < 2) return null;
  return (
    <Section title="Calls" aside={<CallStepper />}>
      <Track timeline={timeline} />
    </Section>
  );
}

function Track({ timeline }: { timeline: Timeline }): JSX.Element {
  const send = useSend();
  const { at } = useTrace();
  const palette = usePalette();
  const { inputTokens, basis, breaks, compactions } = timeline;
  const lastCall = inputTokens.length - 1;
  const peakTokens = largestOf(inputTokens);
  const config = useMemo(() => trackConfig(timeline, peakTokens, palette), [timeline, palette]);
  const summary = `Peak ${formatTokens(peakTokens, basis)}, ${plural(breaks.length, 'cache break')}, ${plural(compactions.length, 'compaction')}`;
  return (
    <>
      <div class="scrubber">
        <ChartCanvas
          class="scrubber-chart"
          config={config}
          description={`Window size by call. ${summary}.`}
        />
        <div class="cursor" style={{ left: percent(at.call / lastCall) }} />
        <input
          type="range"
          aria-label="Call"
          min={1}
          max={lastCall + 1}
          value={at.call + 1}
          onInput={(event) =>
            send('selectCall', { thread: at.thread, call: event.currentTarget.valueAsNumber - 1 })
          }
        />
      </div>
      <div class="cache-key muted">
        <span>peak {formatTokens(peakTokens, basis)}</span>
        {breaks.length > 0 && (
          <span>
            <span class="break-key">✕</span> {plural(breaks.length, 'cache break')}
          </span>
        )}
        {compactions.length > 0 && <span>{plural(compactions.length, 'compaction')}</span>}
      </div>
    </>
  );
}

function trackConfig(
  { inputTokens, breaks }: Timeline,
  peakTokens: number,
  palette: Palette,
): ChartConfiguration {
  const point = (call: number): { x: number; y: number } => ({ x: call, y: inputTokens[call] ?? 0 });
  const crosses = {
    showLine: false,
    pointStyle: 'crossRot',
    pointRadius: 5,
    borderWidth: 2,
    borderColor: palette.warning,
    clip: false,
  } as const;
  const area = {
    fill: 'origin',
    pointRadius: 0,
    borderWidth: 1.5,
    borderColor: palette.accent,
    backgroundColor: palette.grid,
  };
  return {
    type: 'line',
    data: {
      datasets: [
        { ...crosses, data: breaks.map(point) },
        { ...area, data: inputTokens.map((_, call) => point(call)) },
      ],
    },
    options: {
      events: [],
      parsing: false,
      layout: { autoPadding: false },
      scales: {
        x: { type: 'linear', display: false, min: 0, max: inputTokens.length - 1 },
        y: { display: false, min: 0, max: peakTokens * 1.15 },
      },
    },
  };
}
