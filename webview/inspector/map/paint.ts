import type { Chart } from 'chart.js';
import type { Band, MapView } from '../../../src/core/views/inspector';
import type { Palette } from '../../charts/theme';
import { strokeWithHalo, type Frame } from './frame';
import { paintMiddle, paintRules } from './rule-marks';

/** Thinner blocks get no line between them, which would hide their colour. */
const LEAST_RULED_PIXELS = 4;
const LEAST_GAPPED_PIXELS = 5;
/** Over narrower columns, lines and dots of the usual weight would cover the picture. */
const LEAST_ROOMY_PIXELS = 3;

export function paintMap(chart: Chart, map: MapView, palette: Palette): void {
  const { ctx: pen, chartArea, scales, currentDevicePixelRatio: ratio } = chart;
  // Edges on whole device pixels leave no seams between bands.
  const snap = (pixels = 0): number => Math.round(pixels * ratio) / ratio;
  const frame: Frame = {
    pen,
    x: (call) => snap(scales.x?.getPixelForValue(call + 0.5)),
    y: (height) => snap(scales.y?.getPixelForValue(height)),
    isDense: chartArea.width / map.columns.length < LEAST_ROOMY_PIXELS,
  };
  pen.save();
  pen.beginPath();
  pen.rect(chartArea.left, 0, chartArea.width, chart.height);
  pen.clip();
  paintBands(frame, map, palette);
  if (map.mode === 'order') paintMiddle(frame, map, palette);
  if (map.mode !== 'order') paintGaps(frame, map, palette);
  else paintCacheDepth(frame, map, palette);
  if (map.mode !== 'cost') paintCompactionPoint(frame, map, palette);
  paintRules(frame, map, palette);
  paintTicks(frame, map, palette);
  pen.restore();
}

function fillOf(fill: Band[4], palette: Palette): string | CanvasPattern {
  if (fill === 'read') return palette.accent;
  if (fill === 'written') return palette.warning;
  if (fill === 'plain') return palette.mutedText;
  return fill === 'output' ? palette.output : palette.layer(fill);
}

function paintBands({ pen, x, y }: Frame, { bands, mode }: MapView, palette: Palette): void {
  const rules = new Path2D();
  for (const [firstCall, endCall, bottom, height, fill, , isStretch] of bands) {
    const [left, top] = [x(firstCall), y(bottom + height)];
    const [width, pixels] = [x(endCall) - left, y(bottom) - top];
    if (pixels === 0) continue;
    pen.fillStyle = fillOf(fill, palette);
    pen.globalAlpha = isStretch ? palette.stretchOpacity : 1;
    pen.fillRect(left, top, width, pixels);
    if (mode === 'order' && !isStretch && pixels >= LEAST_RULED_PIXELS) rules.rect(left, top, width, 1);
  }
  pen.fillStyle = palette.background;
  pen.globalAlpha = 0.6;
  pen.fill(rules);
  pen.globalAlpha = 1;
}

function paintGaps({ pen, x, y }: Frame, { columns }: MapView, palette: Palette): void {
  pen.fillStyle = palette.background;
  for (const { firstCall, endCall } of columns)
    if (x(endCall) - x(firstCall) >= LEAST_GAPPED_PIXELS) pen.fillRect(x(endCall) - 1, 0, 1, y(0));
}

function paintCacheDepth(
  { pen, x, y, isDense }: Frame,
  { columns, events }: MapView,
  palette: Palette,
): void {
  if (columns.every(({ cacheReadTokens }) => !cacheReadTokens)) return;
  const breaks = events.filter(({ cause }) => cause !== null);
  const [line, notches] = [new Path2D(), new Path2D()];
  let drawnToCall = -1;
  for (const { firstCall, endCall, cacheReadTokens, inputTokens } of columns) {
    // The line has a gap where the depth is unknown.
    if (cacheReadTokens === null) continue;
    const broken = breaks.find(({ call }) => firstCall <= call && call < endCall);
    const depth = y(broken?.tokenOffset ?? cacheReadTokens);
    if (isDense || firstCall !== drawnToCall) line.moveTo(x(firstCall), depth);
    else line.lineTo(x(firstCall), depth);
    line.lineTo(x(endCall), depth);
    drawnToCall = endCall;
    if (broken?.kind === 'break')
      notches.rect(x(firstCall), depth, x(endCall) - x(firstCall), y(inputTokens) - depth);
  }
  // What a break paid for again is dimmed, so that the notch shows as a gap.
  pen.fillStyle = palette.background;
  pen.globalAlpha = 0.6;
  pen.fill(notches);
  pen.globalAlpha = 1;
  if (!isDense) return strokeWithHalo(pen, line, palette.text, palette);
  pen.strokeStyle = palette.text;
  pen.lineWidth = 1;
  pen.stroke(line);
}

function paintCompactionPoint({ pen, x, y }: Frame, { columns }: MapView, palette: Palette): void {
  const line = new Path2D();
  for (const { firstCall, endCall, compactsAtTokens } of columns) {
    if (compactsAtTokens === null) continue;
    line.lineTo(x(firstCall), y(compactsAtTokens) + 0.5);
    line.lineTo(x(endCall), y(compactsAtTokens) + 0.5);
  }
  pen.strokeStyle = palette.text;
  pen.lineWidth = 1;
  pen.setLineDash([2, 3]);
  pen.stroke(line);
  pen.setLineDash([]);
}

/** Under the axis: a bar for a message from the person, and a dot for a tool's error. */
function paintTicks({ pen, x, y, isDense }: Frame, { columns }: MapView, palette: Palette): void {
  for (const { firstCall, endCall, hasPrompt, hasError } of columns) {
    const middle = Math.round((x(firstCall) + x(endCall)) / 2);
    pen.fillStyle = palette.text;
    if (hasPrompt) pen.fillRect(middle - 1, y(0) + 2, isDense ? 1 : 2, isDense ? 4 : 6);
    pen.fillStyle = palette.error;
    if (hasError && isDense) pen.fillRect(middle - 1, y(0) + 8, 1, 3);
    else if (hasError) pen.fill(new Path2D(`M${middle - 2} ${y(0) + 10}a2 2 0 1 0 4 0a2 2 0 1 0 -4 0`));
  }
}
