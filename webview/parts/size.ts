import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** The size in pixels of the element that gets the ref. Each side is at least 1, so that it can divide. */
export function useSize(): [RefObject<HTMLDivElement | null>, { width: number; height: number }] {
  const ref = useRef<HTMLDivElement>(null);
  const [[width, height], setSize] = useState<[number, number]>([1, 1]);
  useLayoutEffect(() => {
    const measure = (): void => setSize([ref.current?.clientWidth || 1, ref.current?.clientHeight || 1]);
    const observer = new ResizeObserver(measure);
    if (ref.current) observer.observe(ref.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, { width, height }];
}
