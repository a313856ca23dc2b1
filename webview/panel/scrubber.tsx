import type { ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { formatTokens, plural } from '../../src/core/wording/quantities';
import { largestOf } from '../../src/core/basics/sums';
import type { Timeline } from '../../src/core/views/call';
import { ChartCanvas } from '../charts/chart-canvas';
import { usePalette, type Palette } from '../charts/theme';
import { useQuery, useSend, useTrace } from '../host';
import { LEAST_DRAG_PIXELS, percent, Section } from '../parts/basics';
import { CallStepper } from '../parts/call-stepper';
import { LinkButton } from '../parts/links';
import { groupNear, markAfter, markNear } from '../parts/near-marks';
import { useSize } from '../parts/size';

/** The width of a break's cross, with its line. */
const CROSS_PIXELS = 12;

interface Mark {
  call: number;
}

/** The window's size at every call. Dragging across it selects a call, and a click near a break selects that. */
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
  const [track, { width: pixels }] = useSize();
  const { inputTokens, basis } = timeline;
  const [breaks, compactions] = [marksAt(timeline.breaks), marksAt(timeline.compactions)];
  const lastCall = inputTokens.length - 1;
  const peakTokens = largestOf(inputTokens);
  const callsPerPixel = lastCall / pixels;
  const config = useMemo(() => {
    const crosses = groupNear(breaks, CROSS_PIXELS * callsPerPixel).map(([{ call }]) => call);
    return trackConfig({ ...timeline, breaks: crosses }, peakTokens, palette);
  }, [timeline, palette, pixels]);
  const select = (mark: Mark | undefined): void =>
    mark && send('selectCall', { thread: at.thread, call: mark.call });
  const snapping = useClick((x) =>
    select(markNear(breaks, x * callsPerPixel, (CROSS_PIXELS / 2) * callsPerPixel)),
  );
  const [breakWords, compactionWords] = [
    plural(breaks.length, 'cache break'),
    plural(compactions.length, 'compaction'),
  ];
  return (
    <>
      <div class="scrubber" ref={track}>
        <ChartCanvas
          class="scrubber-chart"
          config={config}
          description={`Window size by call. Peak ${formatTokens(peakTokens, basis)}, ${breakWords}, ${compactionWords}.`}
        />
        <div class="cursor" style={{ left: percent(at.call / lastCall) }} />
        <input
          type="range"
          aria-label="Call"
          min={1}
          max={lastCall + 1}
          value={at.call + 1}
          onInput={(event) => select({ call: event.currentTarget.valueAsNumber - 1 })}
          {...snapping}
        />
      </div>
      <div class="cache-key muted">
        <span>peak {formatTokens(peakTokens, basis)}</span>
        {breaks.length > 0 && (
          <LinkButton onClick={() => select(markAfter(breaks, at.call))}>
            <span class="break-key" aria-hidden="true">
              ✕
            </span>{' '}
            {breakWords}
          </LinkButton>
        )}
        {compactions.length > 0 && (
          <LinkButton onClick={() => select(markAfter(compactions, at.call))}>{compactionWords}</LinkButton>
        )}
      </div>
    </>
  );
}

function marksAt(calls: number[]): Mark[] {
  return calls.map((call) => ({ call }));
}

/** Tells a click, with its distance from the left edge, from the end of a drag. */
function useClick(
  onClick: (x: number) => void,
): Record<'onPointerDown' | 'onClick', (event: MouseEvent) => void> {
  const pressedX = useRef(0);
  return {
    onPointerDown: ({ offsetX }) => void (pressedX.current = offsetX),
    onClick({ offsetX }) {
      if (Math.abs(offsetX - pressedX.current) < LEAST_DRAG_PIXELS) onClick(offsetX);
    },
  };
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
