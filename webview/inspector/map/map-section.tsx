import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { MapMode } from '../../../src/core/views/inspector';
import { IconButton } from '../../controls';
import { useQuery, useSavedState, useTrace } from '../../host';
import { Alert, Toggle } from '../../parts/basics';
import { CallStepper, ThreadPicker } from '../../parts/call-stepper';
import { Legend } from './legend';
import './map.css';
import { useViewport } from './viewport';
import { WindowMap, ZOOM_STEP } from './window-map';

const MODES: [MapMode, string][] = [
  ['order', 'In order'],
  ['layers', 'By layer'],
  ['cost', 'Cost'],
];

/** `onShown` is called once the picture, or the reason why there is none, has been painted. */
export function MapSection({ onShown }: { onShown: () => void }): JSX.Element {
  const { at } = useTrace();
  const [mode, setMode] = useSavedState<MapMode>('mapMode', 'order');
  const viewport = useViewport();
  const range = { firstCall: Math.floor(viewport.start), endCall: Math.ceil(viewport.end) };
  const { value, error } = useQuery('map', { thread: at.thread, mode, ...range });
  const map = value?.thread === at.thread ? value : undefined;
  useEffect(() => {
    if (value ?? error) onShown();
  }, [value, error]);
  const anchor = Math.max(viewport.start, Math.min(at.call + 0.5, viewport.end));
  return (
    <section class="map-section" aria-label="Window map">
      <div class="toolbar">
        <Toggle label="Picture" value={mode} options={MODES} onChange={setMode} />
        <ThreadPicker />
        <span class="toolbar-end">
          <IconButton
            icon="zoom-in"
            label="Zoom in (+)"
            onClick={() => viewport.zoom(1 / ZOOM_STEP, anchor)}
          />
          <IconButton
            icon="zoom-out"
            label="Zoom out (−)"
            isDisabled={!viewport.isZoomed}
            onClick={() => viewport.zoom(ZOOM_STEP, anchor)}
          />
          <IconButton
            icon="screen-full"
            label="Show all calls (0)"
            isDisabled={!viewport.isZoomed}
            onClick={() => viewport.zoom(Infinity, anchor)}
          />
          <CallStepper />
        </span>
      </div>
      <div class="map">
        <Alert error={error} />
        {map && <WindowMap map={map} viewport={viewport} />}
      </div>
      <div class="legend muted">{map && <Legend map={map} />}</div>
    </section>
  );
}
