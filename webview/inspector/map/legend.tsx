import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { COST_PARTS, type CostPart, type MapView } from '../../../src/core/views/inspector';
import { LAYER_WORDS, LAYERS } from '../../../src/core/model/layers';
import { formatTokens } from '../../../src/core/wording/quantities';
import { Icon } from '../../controls';
import { Swatch } from '../../parts/basics';
import { topOf } from './axes';

const COST_WORDS: Record<CostPart, string> = {
  read: 'Cache reads',
  written: 'Cache writes',
  plain: 'Uncached input',
  output: 'Output',
};

/** About half a pixel of the map's height. */
const LEAST_SEEN_SHARE = 1 / 500;

/** Names only what the map shows. */
export function Legend({ map }: { map: MapView }): JSX.Element {
  const fills = useMemo(
    () => new Set(map.bands.flatMap((band) => (band[3] >= map.top * LEAST_SEEN_SHARE ? band[4] : []))),
    [map],
  );
  return (
    <>
      {LAYERS.filter((layer) => fills.has(layer)).map((layer) => (
        <span key={layer} title={LAYER_WORDS[layer].holds}>
          <Swatch layer={layer} /> {LAYER_WORDS[layer].name}
        </span>
      ))}
      {COST_PARTS.filter((part) => fills.has(part)).map((part) => (
        <span key={part}>
          <span class="swatch fill" data-cost={part} /> {COST_WORDS[part]}
        </span>
      ))}
      {marksOf(map).map(([words, mark]) => (
        <span key={words}>
          {mark} {words}
        </span>
      ))}
      {notesOf(map).map((note) => (
        <span key={note}>{note}</span>
      ))}
    </>
  );
}

function notesOf(map: MapView): string[] {
  const { labels, mode, columns } = map;
  const compactsAtTokens = (mode !== 'cost' && columns.at(-1)?.compactsAtTokens) || 0;
  return [
    labels[0] &&
      (labels[0].carryCostUsd === null ? 'Labels: estimated tokens' : '$: estimated cost over all calls'),
    compactsAtTokens > topOf(map) && `↑ compacts at ${formatTokens(compactsAtTokens, 'estimated')}`,
  ].flatMap((note) => note || []);
}

function marksOf({
  mode,
  bands,
  columns,
  events,
  pins,
  breaches,
}: MapView): [words: string, mark: JSX.Element][] {
  const marks: [boolean, string, JSX.Element][] = [
    [
      bands.some((band) => band[6]),
      'faint: small blocks, sorted by layer',
      <span class="swatch fill stretch" data-layer="assistant" />,
    ],
    [
      mode === 'order' && columns.some((column) => column.cacheReadTokens),
      'cache read up to here',
      <span class="depth-key" />,
    ],
    [
      events.some(({ kind }) => kind === 'break'),
      'cache break',
      <span class="event" data-kind="break">
        <Icon name="close" />
      </span>,
    ],
    [
      events.some(({ kind }) => kind === 'compaction'),
      'compaction',
      <span class="event">
        <Icon name="fold" />
      </span>,
    ],
    [mode === 'order' && columns.some(({ middle }) => middle), 'the middle', <span class="middle-key" />],
    [pins.length > 0, 'rule in the middle', <span class="pin-mark" />],
    [breaches.length > 0, 'rule broken', <span class="breach-mark" />],
    [columns.some(({ hasPrompt }) => hasPrompt), 'user turn', <span class="prompt-key" />],
    [columns.some(({ hasError }) => hasError), 'tool error', <span class="error-key" />],
  ];
  return marks.filter(([isShown]) => isShown).map(([, words, mark]) => [words, mark]);
}
