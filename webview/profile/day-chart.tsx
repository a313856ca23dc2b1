import type { ChartConfiguration, Plugin } from 'chart.js';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { largestBy } from '../../src/core/basics/sums';
import { LAYERS } from '../../src/core/model/layers';
import {
  calendarOf,
  type BillPart,
  type ChangeEffect,
  type Measure,
  type ProfileDay,
  type WorkspaceProfile,
} from '../../src/core/views/profile';
import { amountWords, partNameOf } from '../../src/core/wording/profile';
import { formatTokens, formatUsd } from '../../src/core/wording/quantities';
import { ChartCanvas } from '../charts/chart-canvas';
import { usePalette, type Palette } from '../charts/theme';
import { Section } from '../parts/basics';
import { PartSwatch } from '../parts/cost-tree';
import { usePage } from './host';

const PARTS: BillPart[] = [...LAYERS, 'output'];

/** A stack by layer for each day. The key under it gives the figures of the day that is pointed at, or stepped to. */
export function DayChart({ profile }: { profile: WorkspaceProfile }): JSX.Element | null {
  const { measure } = usePage();
  const palette = usePalette();
  const [index, setIndex] = useState<number>();
  const days = useMemo(() => calendarOf(profile), [profile]);
  const config = useMemo(
    () => configOf(days, profile.applied, measure, palette, setIndex),
    [days, measure, palette],
  );
  if (days.length < 2) return null;
  const day = days[index ?? -1];
  const peak = largestBy(days, (day) => day[measure]);
  const words = (own: ProfileDay): string => `${own.day}: ${amountWords(own, measure, profile.totals.basis)}`;
  const step = ({ key }: KeyboardEvent): void => {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (offset) setIndex(((index ?? (offset > 0 ? -1 : 0)) + offset + days.length) % days.length);
  };
  return (
    <Section title="Per day" aside={day ? words(day) : `The most on ${words(peak)}`}>
      <div
        role="group"
        aria-label="Days. The arrow keys step through them."
        tabIndex={0}
        onKeyDown={step}
        onPointerLeave={() => setIndex(undefined)}
      >
        <ChartCanvas
          // A chart takes its plugins once, and one of them knows where the marks are.
          key={profile.applied.length > 0 && `${profile.applied.length} ${days[0]?.day}`}
          class="day-chart"
          config={config}
          description={`Each day by layer. The most on ${words(peak)}`}
        />
      </div>
      <p class="day-key small">
        {PARTS.filter((part) => days.some(({ parts }) => parts[part])).map((part) => (
          <span key={part}>
            <PartSwatch part={part} /> {partNameOf(part)}
            {day?.parts[part] && <span class="muted"> {amountWords(day.parts[part], measure)}</span>}
          </span>
        ))}
        {profile.applied.length > 0 && <span>┆ Settings changed</span>}
      </p>
    </Section>
  );
}

function configOf(
  days: ProfileDay[],
  applied: ChangeEffect[],
  measure: Measure,
  palette: Palette,
  onPoint: (index?: number) => void,
): ChartConfiguration {
  const ticks = { color: palette.mutedText, font: { family: palette.font, size: 11 } };
  const format = (value: number): string =>
    measure === 'tokens' ? formatTokens(value) : formatUsd(value).replace('.00', '');
  const datasets = PARTS.map((part) => ({
    data: days.map(({ parts }) => parts[part]?.[measure] ?? 0),
    backgroundColor: part === 'output' ? palette.output : palette.layer(part),
    maxBarThickness: 48,
    categoryPercentage: 0.95,
  }));
  const spansYears = days[0]?.day.slice(0, 4) !== days.at(-1)?.day.slice(0, 4) && days.length > 90;
  return {
    type: 'bar',
    data: { labels: days.map(({ day }) => (spansYears ? day : day.slice(5))), datasets },
    plugins: [
      appliedMarks(
        applied.map((change) => days.findIndex(({ day }) => day === change.day)),
        palette,
      ),
    ],
    options: {
      interaction: { mode: 'index', intersect: false },
      onHover: (_, [element]) => onPoint(element?.index),
      scales: {
        x: {
          stacked: true,
          grid: { display: false },
          ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 24 },
        },
        y: {
          stacked: true,
          grid: { color: palette.grid },
          border: { display: false },
          ticks: { ...ticks, maxTicksLimit: 4, callback: (value) => format(Number(value)) },
        },
      },
    },
  };
}

/** A dashed line through each day on which the settings were changed. */
function appliedMarks(dayIndexes: number[], palette: Palette): Plugin {
  return {
    id: 'applied',
    afterDatasetsDraw({ ctx, chartArea, scales }) {
      ctx.save();
      ctx.strokeStyle = palette.mutedText;
      ctx.setLineDash([4, 3]);
      ctx.beginPath();
      for (const index of dayIndexes.filter((own) => own >= 0)) {
        const x = scales.x?.getPixelForValue(index) ?? 0;
        ctx.moveTo(x, chartArea.top);
        ctx.lineTo(x, chartArea.bottom);
      }
      ctx.stroke();
      ctx.restore();
    },
  };
}
