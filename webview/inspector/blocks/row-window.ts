import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

export const ROW_PIXELS = 22;
/** A page holds three of these, so the rows in view are always inside the page that is asked for. */
const PAGE_STEP_ROWS = 100;
const SPARE_ROWS = 10;

export interface RowWindow {
  ref: RefObject<HTMLDivElement | null>;
  pageStart: number;
  holds(index: number): boolean;
  measure: () => void;
  reveal(index: number): void;
}

/** Which rows of a scrolling list are in view. All rows have one height. */
export function useRowWindow(): RowWindow {
  const ref = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  const [count, setCount] = useState(0);
  const measure = (): void => {
    setFirst(Math.floor((ref.current?.scrollTop ?? 0) / ROW_PIXELS));
    setCount(Math.ceil((ref.current?.clientHeight ?? 0) / ROW_PIXELS));
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return {
    ref,
    pageStart: Math.max(0, Math.floor(first / PAGE_STEP_ROWS) - 1) * PAGE_STEP_ROWS,
    holds: (index) => index >= first - SPARE_ROWS && index <= first + count + SPARE_ROWS,
    measure,
    reveal(index) {
      const list = ref.current;
      const top = index * ROW_PIXELS;
      if (!list) return;
      const nearest = Math.max(top + ROW_PIXELS - list.clientHeight, Math.min(list.scrollTop, top));
      // After a jump, the row's neighbours on both sides show where it is.
      const isJump = Math.abs(nearest - list.scrollTop) > 2 * ROW_PIXELS;
      list.scrollTop = isJump ? top - list.clientHeight / 2 : nearest;
    },
  };
}
