import type { JSX } from 'preact';
import { useQuery } from '../../host';
import { percent } from '../../parts/basics';
import { useLitBlock } from '../../parts/highlight';
import { useSelectedBlock } from '../selection';
import { topOf } from './axes';
import { shareAcross, type MapProps, type Viewport } from './viewport';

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
  const range = { thread: map.thread, firstCall: Math.floor(start), endCall: Math.ceil(end) };
  const isShown = blockId !== null && map.mode === 'order';
  const bands = useQuery('blockBands', isShown ? { ...range, blockId } : null).value ?? [];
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
