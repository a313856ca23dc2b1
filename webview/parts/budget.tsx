import type { ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatShare, formatTokens } from '../../src/core/model/display';
import { LAYER_WORDS, type Layer } from '../../src/core/model/layers';
import type { BlockView, CallView, LayerView } from '../../src/core/model/views';
import { ChartCanvas } from '../charts/chart-canvas';
import { usePalette, type Palette } from '../charts/theme';
import { Icon } from '../controls';
import { useSavedState, useSend } from '../host';
import { percent, Section, Swatch } from './basics';
import { lighting, useLitBlock } from './highlight';

/** The layers of a call, stacked against the window's size. */
export function Budget({ call }: { call: CallView }): JSX.Element {
  const palette = usePalette();
  const [openLayers, setOpenLayers] = useSavedState<Layer[]>('openLayers', []);
  const { compactsAtTokens, inputTokens, layers } = call;
  const scaleTokens = Math.max(call.windowTokens ?? 0, inputTokens, 1);
  const config = useMemo(() => stackConfig(layers, scaleTokens, palette), [layers, scaleTokens, palette]);
  const description = layers
    .map(({ layer, tokens, basis }) => `${LAYER_WORDS[layer].name} ${formatTokens(tokens, basis)}`)
    .join(', ');
  const toggle = (layer: Layer): void =>
    setOpenLayers(
      openLayers.includes(layer) ? openLayers.filter((open) => open !== layer) : [...openLayers, layer],
    );
  return (
    <Section
      title="Budget"
      aside={
        compactsAtTokens && (
          <>
            <span class="limit-key" /> compacts at {formatTokens(compactsAtTokens, 'estimated')}
          </>
        )
      }
    >
      <div class="budget-stack">
        <ChartCanvas class="budget-chart" config={config} description={`Tokens by layer: ${description}`} />
        {compactsAtTokens && <div class="limit" style={{ left: percent(compactsAtTokens / scaleTokens) }} />}
      </div>
      <ul class="rows">
        {layers.map((layer) => (
          <LayerRow
            key={layer.layer}
            view={layer}
            inputTokens={inputTokens}
            isOpen={openLayers.includes(layer.layer)}
            onToggle={() => toggle(layer.layer)}
          />
        ))}
      </ul>
    </Section>
  );
}

function stackConfig(layers: LayerView[], scaleTokens: number, palette: Palette): ChartConfiguration {
  const bar = {
    barPercentage: 1,
    categoryPercentage: 1,
    borderWidth: { right: 1 },
    borderColor: palette.background,
  };
  return {
    type: 'bar',
    data: {
      labels: [''],
      datasets: layers.map(({ layer, tokens }) => ({
        ...bar,
        data: [tokens],
        backgroundColor: palette.layer(layer),
      })),
    },
    options: {
      indexAxis: 'y',
      events: [],
      scales: {
        x: { stacked: true, display: false, min: 0, max: scaleTokens },
        y: { stacked: true, display: false },
      },
    },
  };
}

interface LayerRowProps {
  view: LayerView;
  inputTokens: number;
  isOpen: boolean;
  onToggle: () => void;
}

function LayerRow({
  view: { layer, tokens, basis, largest, blockCount },
  inputTokens,
  isOpen,
  onToggle,
}: LayerRowProps): JSX.Element {
  const { name, holds } = LAYER_WORDS[layer];
  const blocks = largest.filter(({ id }) => id !== null);
  return (
    <li>
      <button type="button" class="row layer-row" aria-expanded={isOpen} title={holds} onClick={onToggle}>
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
        <Swatch layer={layer} />
        <span class="label">{name}</span>
        <span class="figure">{formatTokens(tokens, basis)}</span>
        <span class="figure share muted">{formatShare(tokens / inputTokens)}</span>
      </button>
      {isOpen && (
        <ul class="rows nested">
          {blocks.map((block) => (
            <BlockRow key={block.id} block={block} />
          ))}
          {blocks.length === 0 && <li class="note muted">{holds}</li>}
          {blockCount > largest.length && (
            <li class="note muted">and {blockCount - largest.length} smaller</li>
          )}
        </ul>
      )}
    </li>
  );
}

function BlockRow({ block: { id, label, tokens, basis, file, line } }: { block: BlockView }): JSX.Element {
  const send = useSend();
  const isLit = useLitBlock() === id;
  return (
    <li>
      <button
        type="button"
        class={`row block-row ${isLit ? 'lit' : ''}`}
        title={`${label}\nOpen line ${line}`}
        onClick={() => send('openSource', { file, line })}
        {...lighting(id)}
      >
        <span class="label">{label}</span>
        <span class="figure">{formatTokens(tokens, basis)}</span>
        <span class="figure share" />
      </button>
    </li>
  );
}
