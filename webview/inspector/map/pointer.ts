import { useRef, useState } from 'preact/hooks';
import type { MapView } from '../../../src/core/views/inspector';
import { ask, useHost, useSend, useTrace } from '../../host';
import { LEAST_DRAG_PIXELS } from '../../parts/basics';
import { useSelectedBlock } from '../selection';
import { topOf } from './axes';
import type { Viewport } from './viewport';

const ZOOM_PER_WHEEL_PIXEL = 1.003;

export interface Hover {
  call: number;
  /** In the units of the map. */
  height: number;
  /** From the plot's top left corner, as shares of its size. */
  across: number;
  down: number;
}

interface Handlers {
  onPointerDown(event: PointerEvent): void;
  onPointerMove(event: PointerEvent): void;
  onPointerUp(event: PointerEvent): void;
  onPointerLeave(): void;
  onWheel(event: WheelEvent): void;
}

/** A click selects, a drag pans, and the wheel zooms. */
export function usePointer(map: MapView, viewport: Viewport): { hover: Hover | null; handlers: Handlers } {
  const select = useSelectAt(map);
  const [hover, setHover] = useState<Hover | null>(null);
  const press = useRef<{ clientX: number; start: number; isDrag: boolean } | null>(null);
  const span = viewport.end - viewport.start;
  const boxOf = (event: MouseEvent): DOMRect => (event.currentTarget as Element).getBoundingClientRect();
  const pointOf = (event: MouseEvent): Hover => {
    const { left, top, width, height } = boxOf(event);
    const across = Math.max(0, Math.min((event.clientX - left) / width, 0.9999));
    const down = (event.clientY - top) / height;
    return {
      call: Math.floor(viewport.start + across * span),
      height: (1 - down) * topOf(map),
      across,
      down,
    };
  };
  const handlers: Handlers = {
    onPointerDown(event) {
      if (event.button !== 0) return;
      press.current = { clientX: event.clientX, start: viewport.start, isDrag: false };
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
    },
    onPointerMove(event) {
      const held = press.current;
      const pixels = held ? held.clientX - event.clientX : 0;
      if (held) held.isDrag ||= viewport.isZoomed && Math.abs(pixels) >= LEAST_DRAG_PIXELS;
      if (held?.isDrag) viewport.panTo(held.start + (pixels / boxOf(event).width) * span);
      setHover(held?.isDrag ? null : pointOf(event));
    },
    onPointerUp(event) {
      if (press.current?.isDrag === false) select(pointOf(event));
      press.current = null;
    },
    onPointerLeave: () => setHover(null),
    onWheel(event) {
      // Once all calls show, the wheel goes back to scrolling the page.
      if (!viewport.isZoomed && event.deltaY >= 0) return;
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY))
        viewport.panTo(viewport.start + (event.deltaX / boxOf(event).width) * span);
      else viewport.zoom(ZOOM_PER_WHEEL_PIXEL ** event.deltaY, viewport.start + pointOf(event).across * span);
    },
  };
  return { hover, handlers };
}

function useSelectAt({ mode }: MapView): (point: Hover) => void {
  const host = useHost();
  const send = useSend();
  const { thread } = useTrace().at;
  const [, selectBlock] = useSelectedBlock();
  return ({ call, height }) => {
    const at = { thread, call };
    send('selectCall', at);
    if (mode !== 'order') return;
    ask(host, 'mapPoint', { at, tokenOffset: height }).then(
      ({ block }) => selectBlock(block?.id ?? null),
      () => {},
    );
  };
}
