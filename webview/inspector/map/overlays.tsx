import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { CAUSE_NAMES } from '../../../src/core/wording/cache';
import type { MapEvent } from '../../../src/core/views/inspector';
import { Icon } from '../../controls';
import { useSend } from '../../host';
import { percent } from '../../parts/basics';
import { useLitBlock } from '../../parts/highlight';
import { useSelectedBlock } from '../selection';
import { topOf } from './axes';
import type { MapProps, Viewport } from './viewport';

/** More marks than this would cover each other, so they shrink to ticks. */
const MOST_FULL_MARKS = 40;

function shareAcross(call: number, { start, end }: Viewport): number {
  return (call - start) / (end - start);
}

export function Cursor({ call, viewport }: { call: number; viewport: Viewport }): JSX.Element | null {
  const [left, right] = [shareAcross(call, viewport), shareAcross(call + 1, viewport)];
  if (right <= 0 || left >= 1) return null;
  return <div class="map-cursor" style={{ left: percent(left), right: percent(1 - right) }} />;
}

/** Outlines the band of the block that is pointed at, or else selected. */
export function BlockOutline({ map, viewport: { start, end } }: MapProps): JSX.Element {
  const litId = useLitBlock();
  const [selectedId] = useSelectedBlock();
  const blockId = litId ?? selectedId;
  const bands = useMemo(
    () => map.bands.filter((band) => blockId !== null && band[5] === blockId),
    [map, blockId],
  );
  const top = topOf(map);
  const path = bands
    .map(
      ([firstCall, endCall, bottom, height]) =>
        `M${firstCall} ${1 - bottom / top}H${endCall}v${-height / top}H${firstCall}z`,
    )
    .join('');
  return (
    <svg
      class="block-outline"
      viewBox={`${start} 0 ${end - start} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      <path class="halo" d={path} />
      <path d={path} />
    </svg>
  );
}

/** A mark over each break and compaction. A click goes to the tab that explains it. */
export function EventLane({ map: { events, thread }, viewport }: MapProps): JSX.Element {
  const send = useSend();
  const show = ({ call, kind }: MapEvent): void => {
    send('selectCall', { thread, call });
    send('selectTab', { tab: kind === 'break' ? 'cache' : 'changes' });
  };
  const marks = useMemo(() => {
    const visible = events.filter(({ call }) => viewport.start <= call + 0.5 && call + 0.5 <= viewport.end);
    return visible.map((event) => (
      <button
        key={event.call}
        type="button"
        class={`event ${visible.length > MOST_FULL_MARKS ? 'tick' : ''}`}
        data-kind={event.kind}
        tabIndex={-1}
        aria-label={describe(event)}
        title={describe(event)}
        style={{ left: percent(shareAcross(event.call + 0.5, viewport)) }}
        onClick={() => show(event)}
      >
        <Icon name={event.kind === 'break' ? 'close' : 'fold'} />
      </button>
    ));
  }, [events, viewport.start, viewport.end]);
  return <div class="event-lane">{marks}</div>;
}

function describe({ kind, call, cause }: MapEvent): string {
  const what =
    kind === 'break' && cause ? `Cache break at call ${call + 1}: ${CAUSE_NAMES[cause]}` : undefined;
  return what ?? `Compaction before call ${call + 1}`;
}
