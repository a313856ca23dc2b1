import type { Palette } from '../../charts/theme';

export interface Frame {
  pen: CanvasRenderingContext2D;
  x: (call: number) => number;
  y: (height: number) => number;
  isDense: boolean;
}

/** Over a wider stroke in the background's colour, so that a line shows on every layer. */
export function strokeWithHalo(
  pen: CanvasRenderingContext2D,
  path: Path2D,
  color: string,
  palette: Palette,
): void {
  pen.save();
  // A line of one pixel is sharp only along a pixel's middle.
  pen.translate(0.5, 0.5);
  pen.lineJoin = 'round';
  pen.strokeStyle = palette.background;
  pen.lineWidth = 2.5;
  pen.stroke(path);
  pen.strokeStyle = color;
  pen.lineWidth = 1;
  pen.stroke(path);
  pen.restore();
}
