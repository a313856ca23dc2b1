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
  pen.lineJoin = 'round';
  pen.strokeStyle = palette.background;
  pen.lineWidth = 2;
  pen.stroke(path);
  pen.strokeStyle = color;
  pen.lineWidth = 1;
  pen.stroke(path);
}
