import type { ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { largestOf } from '../../../src/core/basics/sums';
import { ChartCanvas } from '../../charts/chart-canvas';
import { usePalette, type Palette } from '../../charts/theme';

interface Props {
  title: string;
  real: number[];
  replayed: number[];
  /** Indexes of calls that get a dot on the replay's line. */
  marks?: number[];
  format: (value: number) => string;
}

/** More points than this share pixels. */
const MOST_POINTS = 1200;
const MOST_DOTS = 40;

/** The replay as a line over the real run as an area. */
export function ReplayChart(props: Props): JSX.Element {
  const { title, real, replayed, format } = props;
  const palette = usePalette();
  const config = useMemo(() => configOf(props, palette), [real, replayed, palette]);
  const peakOf = (values: number[]): string => format(largestOf(values));
  return (
    <div>
      <h3 class="label muted small" title={title}>
        {title}
      </h3>
      <ChartCanvas
        class="replay-chart"
        config={config}
        description={`${title}: up to ${peakOf(real)} in the real run, and about ${peakOf(replayed)} in the replay`}
      />
    </div>
  );
}

/** Where calls share a point, it shows the largest. */
function pointsOf(values: number[]): { x: number; y: number }[] {
  const step = Math.ceil(values.length / MOST_POINTS);
  const points = [];
  for (let start = 0; start < values.length; start += step)
    points.push({ x: start + 1, y: Math.max(...values.slice(start, start + step)) });
  return points;
}

function configOf({ real, replayed, marks = [], format }: Props, palette: Palette): ChartConfiguration {
  const pointRadius = real.length === 1 ? 3 : 0;
  const dots = marks.length > MOST_DOTS ? [] : marks.map((call) => ({ x: call + 1, y: replayed[call] ?? 0 }));
  const datasets = [
    { data: dots, showLine: false, backgroundColor: palette.accent, borderWidth: 0, pointRadius: 3.5 },
    { data: pointsOf(replayed), borderColor: palette.accent, borderWidth: 2, pointRadius },
    {
      data: pointsOf(real),
      borderColor: palette.mutedText,
      backgroundColor: palette.grid,
      borderWidth: 1,
      fill: 'origin',
      pointRadius,
    },
  ];
  const ticks = {
    color: palette.mutedText,
    font: { family: palette.font, size: 10 },
    maxTicksLimit: 5,
    maxRotation: 0,
  };
  const border = { display: false };
  return {
    type: 'line',
    data: { datasets },
    options: {
      parsing: false,
      events: [],
      scales: {
        x: {
          type: 'linear',
          min: 1,
          max: real.length,
          border,
          grid: { display: false },
          ticks: { ...ticks, precision: 0 },
        },
        y: {
          beginAtZero: true,
          border,
          grid: { color: palette.grid },
          ticks: { ...ticks, callback: (value) => format(Number(value)) },
        },
      },
    },
  };
}
