import type { MapView } from '../../../src/core/views/inspector';
import type { Palette } from '../../charts/theme';
import { strokeWithHalo, type Frame } from './frame';

/** A pin that would lie this near to another is left for a closer look. */
const PIN_PIXELS = 12;

/** The part of each long window that is far from both ends: tinted, with an edge above and below. */
export function paintMiddle({ pen, x, y }: Frame, { columns }: MapView, palette: Palette): void {
  const [zone, edges] = [new Path2D(), new Path2D()];
  for (const side of ['startTokens', 'endTokens'] as const)
    columns.forEach(({ firstCall, endCall, middle }, index) => {
      if (!middle) return;
      const [left, right, level] = [x(firstCall), x(endCall), y(middle[side])];
      if (!columns[index - 1]?.middle) edges.moveTo(left, level);
      edges.lineTo(left, level);
      edges.lineTo(right, level);
      if (side === 'endTokens') zone.rect(left, level, right - left, y(middle.startTokens) - level);
    });
  pen.fillStyle = palette.background;
  pen.globalAlpha = 0.12;
  pen.fill(zone);
  pen.globalAlpha = 0.6;
  pen.strokeStyle = palette.warning;
  pen.lineWidth = 1;
  pen.stroke(edges);
  pen.globalAlpha = 1;
}

/** A line for each rule in the middle, and a ring where one was broken. */
export function paintRules(frame: Frame, map: MapView, palette: Palette): void {
  paintPins(frame, map, palette);
  const { pen, x, y } = frame;
  for (const { call, tokenOffset } of map.breaches) {
    const ring = new Path2D();
    ring.arc((x(call) + x(call + 1)) / 2, y(tokenOffset), 5, 0, 2 * Math.PI);
    pen.fillStyle = pen.strokeStyle = palette.background;
    pen.lineWidth = 6;
    pen.fill(ring);
    pen.stroke(ring);
    pen.strokeStyle = palette.error;
    pen.lineWidth = 3;
    pen.stroke(ring);
  }
}

function paintPins({ pen, x, y }: Frame, { pins }: MapView, palette: Palette): void {
  const drawn: { right: number; level: number }[] = [];
  for (const { firstCall, endCall, tokenOffset } of pins.toSorted((a, b) => a.firstCall - b.firstCall)) {
    const [left, level] = [x(firstCall), y(tokenOffset)];
    const isCovered = drawn.some(
      (other) => Math.abs(other.level - level) < PIN_PIXELS && x(endCall) < other.right + PIN_PIXELS,
    );
    if (isCovered) continue;
    drawn.push({ right: x(endCall), level });
    const line = new Path2D(`M${left} ${level}H${x(endCall)}`);
    pen.setLineDash([5, 4]);
    strokeWithHalo(pen, line, palette.warning, palette);
    pen.setLineDash([]);
    const mark = new Path2D(`M${left} ${level - 6}l6 10h-12z`);
    pen.strokeStyle = palette.background;
    pen.lineWidth = 3;
    pen.stroke(mark);
    pen.fillStyle = palette.warning;
    pen.fill(mark);
  }
}
