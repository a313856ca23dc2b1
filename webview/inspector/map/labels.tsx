import type { JSX } from 'preact';
import type { MapLabel, MapView } from '../../../src/core/views/inspector';
import { formatTokens, formatUsd } from '../../../src/core/wording/quantities';
import { percent, Swatch } from '../../parts/basics';
import { Label } from '../../parts/label';
import { useSize } from '../../parts/size';
import { topOf } from './axes';
import { placeLabels } from './label-places';
import { shareAcross, type MapProps } from './viewport';

/** Names on the dearest bands, and on the compaction point. The Blocks tab has the same for a screen reader. */
export function Labels({ map, viewport }: MapProps): JSX.Element {
  const [frame, { width, height }] = useSize();
  const top = topOf(map);
  const wanted = map.labels.map((label) => {
    const [firstCall, endCall, bottom, tokens] = label.band;
    return {
      label,
      chars: label.name.length + figureOf(label).length,
      left: shareAcross(firstCall, viewport) * width,
      right: shareAcross(endCall, viewport) * width,
      middle: (1 - (bottom + tokens / 2) / top) * height,
    };
  });
  const marks = [...map.breaches, ...map.pins.map((pin) => ({ ...pin, call: pin.firstCall }))].map(
    ({ call, tokenOffset }) => ({
      x: shareAcross(call + 0.5, viewport) * width,
      y: (1 - tokenOffset / top) * height,
    }),
  );
  return (
    <div class="map-labels" ref={frame} aria-hidden="true">
      <CompactionPoint map={map} />
      {placeLabels(wanted, { width, height }, marks).map(({ item: { label }, box }, index) => (
        <div
          key={index}
          class="map-label"
          style={{ left: `${box.left}px`, top: `${box.top}px`, maxWidth: `${box.width}px` }}
        >
          <Swatch layer={label.layer} />
          <Label text={label.name} />
          <strong class="figure">{figureOf(label)}</strong>
        </div>
      ))}
    </div>
  );
}

function figureOf({ carryCostUsd, tokens }: MapLabel): string {
  return carryCostUsd === null ? formatTokens(tokens) : formatUsd(carryCostUsd);
}

function CompactionPoint({ map }: { map: MapView }): JSX.Element | null {
  const tokens = map.mode !== 'cost' && map.columns.at(-1)?.compactsAtTokens;
  if (!tokens || tokens > topOf(map)) return null;
  return (
    <div class="compaction-point muted" style={{ top: percent(1 - tokens / topOf(map)) }}>
      compacts at {formatTokens(tokens, 'estimated')}
    </div>
  );
}
