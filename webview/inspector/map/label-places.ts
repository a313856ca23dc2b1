// All in pixels. The sizes are those of `.map-label` in map.css.

const HEIGHT = 16;
const GAP = 4;
/** Of a wide font. A label is never wider than its box, and is cut where this is too little. */
const CHAR_WIDTH = 6.3;
const SWATCH_AND_PADDING = 34;
const [NARROWEST, WIDEST] = [220, 380];
/** Chosen by eye: more labels hide the picture. */
const AREA_FOR_EACH = 42_000;

/** The band that a label is for. */
interface Wanted {
  chars: number;
  left: number;
  right: number;
  middle: number;
}

interface Box {
  left: number;
  top: number;
  width: number;
}

/** Puts each label on its band, as far left as is free of marks and earlier labels. One with no room is left out. */
export function placeLabels<Item extends Wanted>(
  items: Item[],
  plot: { width: number; height: number },
  marks: { x: number; y: number }[] = [],
): { item: Item; box: Box }[] {
  const placed: { item: Item; box: Box }[] = [];
  const taken = marks.map(({ x, y }) => ({ left: x - HEIGHT / 2, top: y - HEIGHT / 2, width: HEIGHT }));
  for (const item of items) {
    if (placed.length >= (plot.width * plot.height) / AREA_FOR_EACH) break;
    const room = Math.min(
      Math.max(item.right - item.left - 2 * GAP, NARROWEST),
      WIDEST,
      plot.width - 2 * GAP,
    );
    const width = Math.min(item.chars * CHAR_WIDTH + SWATCH_AND_PADDING, room);
    const top = Math.max(0, Math.min(item.middle - HEIGHT / 2, plot.height - HEIGHT));
    const neighbours = [...taken, ...placed.map(({ box }) => box)].filter(
      (box) => Math.abs(box.top - top) < HEIGHT + 1,
    );
    const start = Math.min(Math.max(0, item.left) + GAP, plot.width - width - GAP);
    const left = [start, ...neighbours.map((box) => box.left + box.width + GAP)].find(
      (x) =>
        start <= x &&
        (x === start || x + width <= item.right) &&
        x + width <= plot.width &&
        neighbours.every((box) => x >= box.left + box.width || x + width <= box.left),
    );
    if (left !== undefined) placed.push({ item, box: { left, top, width } });
  }
  return placed;
}
