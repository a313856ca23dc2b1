import { useEffect } from 'preact/hooks';
import type { MapView } from '../../../src/core/views/inspector';
import { useRunState, useTrace } from '../../host';
import { useCallCount } from '../../parts/call-stepper';

const LEAST_CALLS = 8;

/** The calls that the map shows. Call `n` spans `n` to `n + 1`, and the ends need not be whole. */
export interface Viewport {
  start: number;
  end: number;
  isZoomed: boolean;
  /** A factor below 1 zooms in, and the call at `anchor` stays where it is. */
  zoom(factor: number, anchor: number): void;
  panTo(start: number): void;
}

export function useViewport(): Viewport {
  const { at } = useTrace();
  const callCount = useCallCount();
  const [saved, save] = useRunState<{ thread: number; start: number; span: number } | null>('zoom', null);
  const zoomed = saved?.thread === at.thread && saved.start + saved.span <= callCount ? saved : null;
  const { start, span } = zoomed ?? { start: 0, span: callCount };
  const show = (from: number, calls: number): void => {
    const bounded = Math.max(0, Math.min(from, callCount - calls));
    save(calls >= callCount ? null : { thread: at.thread, start: bounded, span: calls });
  };
  useEffect(() => {
    if (at.call + 1 <= start || at.call >= start + span) show(at.call + 0.5 - span / 2, span);
  }, [at.call]);
  return {
    start,
    end: start + span,
    isZoomed: zoomed !== null,
    zoom(factor, anchor) {
      const calls = Math.min(callCount, Math.max(LEAST_CALLS, span * factor));
      show(anchor - ((anchor - start) * calls) / span, calls);
    },
    panTo: (from) => show(from, span),
  };
}

export function shareAcross(call: number, { start, end }: Viewport): number {
  return (call - start) / (end - start);
}

export interface MapProps {
  map: MapView;
  viewport: Viewport;
}
