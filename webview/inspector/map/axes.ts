import type { ChartConfiguration, Plugin } from 'chart.js';
import { formatTokens, withCommas } from '../../../src/core/wording/quantities';
import type { MapView } from '../../../src/core/views/inspector';
import type { Palette } from '../../charts/theme';
import type { Viewport } from './viewport';

/** Fixed margins, so that the elements over the canvas line up with the plot. map.css has the same. */
const MARGIN_PIXELS = { left: 48, bottom: 30 };

/** The canvas would cut a higher label in half. */
const HIGHEST_LABEL_SHARE = 0.96;

/** Chosen by eye. To reach a compaction point that is further up, the map would flatten the run. */
const MOST_HEADROOM = 1.5;

export function topOf({ top, mode, columns }: MapView): number {
  const compactsAtTokens = mode === 'cost' ? 0 : (columns.at(-1)?.compactsAtTokens ?? 0);
  const highest = compactsAtTokens <= top * MOST_HEADROOM ? Math.max(top, compactsAtTokens) : top;
  return highest * 1.04 || (mode === 'cost' ? 0.01 : 1);
}

/** Chart.js draws the axes and the grid, and `painter` the rest. */
export function axesConfig(
  map: MapView,
  { start, end }: Viewport,
  palette: Palette,
  painter: Plugin,
): ChartConfiguration {
  const ticks = { color: palette.mutedText, font: { family: palette.font, size: 11 }, includeBounds: false };
  const digits = Math.max(2, Math.ceil(-Math.log10(topOf(map) / 5)));
  const formatHeight = (value: number): string =>
    value > topOf(map) * HIGHEST_LABEL_SHARE
      ? ''
      : map.mode === 'cost'
        ? `$${value.toFixed(digits)}`
        : formatTokens(value);
  return {
    type: 'line',
    data: { datasets: [] },
    plugins: [painter],
    options: {
      events: [],
      layout: { autoPadding: false },
      scales: {
        x: {
          type: 'linear',
          // Calls are numbered from 1, and a number stands under the middle of its column.
          min: start + 0.5,
          max: end + 0.5,
          grid: { display: false, drawTicks: false },
          border: { color: palette.mutedText },
          ticks: {
            ...ticks,
            precision: 0,
            padding: 13,
            maxRotation: 0,
            autoSkipPadding: 40,
            align: 'inner',
            callback: (call) => withCommas(Number(call)),
          },
          afterFit: (scale) =>
            Object.assign(scale, { height: MARGIN_PIXELS.bottom, paddingLeft: 0, paddingRight: 0 }),
        },
        y: {
          min: 0,
          max: topOf(map),
          grid: { color: palette.grid, drawTicks: false },
          border: { display: false },
          ticks: { ...ticks, padding: 6, maxTicksLimit: 6, callback: (value) => formatHeight(Number(value)) },
          afterFit: (scale) =>
            Object.assign(scale, { width: MARGIN_PIXELS.left, paddingTop: 0, paddingBottom: 0 }),
        },
      },
    },
  };
}
