import type { Plugin } from 'chart.js';
import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { formatTokens, plural } from '../../../src/core/wording/quantities';
import type { MapView } from '../../../src/core/views/inspector';
import { ChartCanvas } from '../../charts/chart-canvas';
import { usePalette } from '../../charts/theme';
import { useQuery, useSend, useTrace } from '../../host';
import { useCallCount } from '../../parts/call-stepper';
import { STEP_KEYS } from '../../parts/step-keys';
import { axesConfig } from './axes';
import { EventLane } from './event-lane';
import { Labels } from './labels';
import { BlockOutline, Cursor } from './overlays';
import { paintMap } from './paint';
import { usePointer } from './pointer';
import { Tooltip } from './tooltip';
import type { MapProps, Viewport } from './viewport';

export const ZOOM_STEP = 2;

const ZOOM_KEYS: Record<string, number> = {
  '+': 1 / ZOOM_STEP,
  '=': 1 / ZOOM_STEP,
  '-': ZOOM_STEP,
  0: Infinity,
};
const LONG_STEP_CALLS = 10;

/** The picture is painted once for each answer. All that moves with the selection or the pointer lies over it. */
export function WindowMap({ map, viewport }: MapProps): JSX.Element {
  const { at } = useTrace();
  const callCount = useCallCount();
  const call = useQuery('mapPoint', { at, tokenOffset: 0 }).value;
  const { hover, handlers } = usePointer(map, viewport);
  const onKeyDown = useKeys(map, viewport);
  return (
    <>
      <Picture map={map} viewport={viewport} />
      <EventLane map={map} viewport={viewport} />
      <div
        class={`plot ${viewport.isZoomed ? 'zoomed' : ''}`}
        role="slider"
        tabIndex={0}
        aria-label="Call. Page Up and Page Down go to breaks and compactions; plus and minus zoom."
        aria-valuemin={1}
        aria-valuemax={callCount}
        aria-valuenow={at.call + 1}
        aria-valuetext={call && `Call ${call.call + 1}, ${formatTokens(call.inputTokens, call.basis)} tokens`}
        onKeyDown={onKeyDown}
        {...handlers}
      >
        <BlockOutline map={map} viewport={viewport} />
        <Cursor call={at.call} viewport={viewport} />
        <Labels map={map} viewport={viewport} />
        {map.mode === 'cost' && map.top === 0 && (
          <p class="plot-note">This model has no price. Give it one in the setting contextProfiler.models.</p>
        )}
      </div>
      {hover && <Tooltip map={map} hover={hover} />}
    </>
  );
}

function Picture({ map, viewport }: MapProps): JSX.Element {
  const palette = usePalette();
  const latest = useRef({ map, palette });
  latest.current = { map, palette };
  const config = useMemo(() => {
    const painter: Plugin = {
      id: 'window-map',
      afterDraw: (chart) => paintMap(chart, latest.current.map, latest.current.palette),
    };
    return axesConfig(map, viewport, palette, painter);
  }, [map, viewport.start, viewport.end, palette]);
  return <ChartCanvas class="map-chart" config={config} description={describe(map)} />;
}

function describe({ mode, top, columns, events, breaches }: MapView): string {
  const calls = `calls ${(columns[0]?.firstCall ?? 0) + 1} to ${columns.at(-1)?.endCall ?? 0}`;
  if (mode === 'cost') return `The cost of ${calls}. The Cost tab has the figures.`;
  const count = (wanted: string): number => events.filter(({ kind }) => kind === wanted).length;
  const marks = `${plural(count('break'), 'cache break')}, ${plural(breaches.length, 'action')} against a rule and ${plural(count('compaction'), 'compaction')}`;
  return `The window at ${calls}. It peaks at ${formatTokens(top)} tokens, with ${marks} marked. The Blocks tab lists each call's window.`;
}

function useKeys({ events }: MapView, viewport: Viewport): (event: KeyboardEvent) => void {
  const send = useSend();
  const { at } = useTrace();
  const lastCall = useCallCount() - 1;
  const callAfter = ({ key, shiftKey }: KeyboardEvent): number | undefined => {
    if (key === 'PageDown') return events.find(({ call }) => call > at.call)?.call ?? lastCall;
    if (key === 'PageUp') return events.findLast(({ call }) => call < at.call)?.call ?? 0;
    const step = STEP_KEYS[key];
    return step && Math.max(0, Math.min(at.call + step * (shiftKey ? LONG_STEP_CALLS : 1), lastCall));
  };
  return (event) => {
    // With these held, the same keys zoom the editor and switch its tabs.
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [factor, call] = [ZOOM_KEYS[event.key], callAfter(event)];
    if (factor !== undefined) viewport.zoom(factor, at.call + 0.5);
    else if (call !== undefined) send('selectCall', { thread: at.thread, call });
    else return;
    event.preventDefault();
  };
}
