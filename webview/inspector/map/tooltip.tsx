import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { formatQuantity, formatTokens } from '../../../src/core/wording/quantities';
import type { MapPoint, MapView } from '../../../src/core/views/inspector';
import { LAYER_WORDS, rankLayers, type Layer } from '../../../src/core/model/layers';
import { useQuery } from '../../host';
import { percent, Swatch } from '../../parts/basics';
import { lightBlock } from '../../parts/highlight';
import type { Hover } from './pointer';

/** How near the pointer must be to a rule's line, as a share of the map's height. */
const PIN_REACH = 0.03;

export function Tooltip({ map, hover }: { map: MapView; hover: Hover }): JSX.Element | null {
  const { call, height, across } = hover;
  const point = useQuery('mapPoint', {
    at: { thread: map.thread, call },
    tokenOffset: Math.round(height),
  }).value;
  const block = map.mode === 'order' ? point?.block : null;
  useEffect(() => {
    lightBlock(block?.id ?? null);
    return () => lightBlock(null);
  }, [block?.id]);
  if (!point) return null;
  const pins = map.pins.filter(
    (pin) =>
      pin.firstCall <= call && call < pin.endCall && Math.abs(pin.tokenOffset - height) < map.top * PIN_REACH,
  );
  const breaches = map.breaches.filter((breach) => breach.call === call);
  const side = across < 0.5 ? { left: percent(across) } : { right: percent(1 - across) };
  return (
    <div class="tooltip-frame" aria-hidden="true">
      <div class="tooltip" style={side}>
        <Heading point={point} />
        {block && (
          <Line layer={block.layer} label={block.label} figure={formatTokens(block.tokens, block.basis)} />
        )}
        {map.mode === 'layers' &&
          rankLayers(point.layers).map(({ layer, tokens }) => (
            <Line
              key={layer}
              layer={layer}
              label={LAYER_WORDS[layer].name}
              figure={formatTokens(tokens, 'estimated')}
            />
          ))}
        {breaches.slice(0, 3).map(({ quote, action }, index) => (
          <div key={index} class="tooltip-line">
            <span class="breach-mark" />{' '}
            <span class="label">
              {action} broke “{quote}”
            </span>
          </div>
        ))}
        {pins.slice(0, 3).map(({ quote }, index) => (
          <div key={index} class="tooltip-line">
            <span class="pin-mark" /> <span class="label">“{quote}”</span>
          </div>
        ))}
      </div>
    </div>
  );
}

function Heading({ point: { call, inputTokens, basis, cost, cacheRead } }: { point: MapPoint }): JSX.Element {
  return (
    <>
      <div>
        <strong>Call {call + 1}</strong> · {formatTokens(inputTokens, basis)} tokens · {formatQuantity(cost)}
      </div>
      <div class="muted">
        {cacheRead.state === 'unknown' ? 'Cache use unknown' : `${formatQuantity(cacheRead)} read from cache`}
      </div>
    </>
  );
}

function Line({ layer, label, figure }: { layer: Layer; label: string; figure: string }): JSX.Element {
  return (
    <div class="tooltip-line">
      <Swatch layer={layer} />
      <span class="label">{label}</span>
      <span class="figure">{figure}</span>
    </div>
  );
}
