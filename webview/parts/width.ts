import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** The width in pixels of the element that gets the ref. It is at least 1, so that it can divide. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const ref = useRef<HTMLDivElement>(null);
  const [pixels, setPixels] = useState(1);
  useLayoutEffect(() => {
    const measure = (): void => setPixels(ref.current?.clientWidth || 1);
    const observer = new ResizeObserver(measure);
    if (ref.current) observer.observe(ref.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, pixels];
}
