import type { ChartConfiguration } from 'chart.js';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { tokensIn } from '../../src/core/basics/sums';
import { areAllEstimated } from '../../src/core/model/tokens';
import { formatShare, formatTokens } from '../../src/core/wording/quantities';
import { LAYER_WORDS, type Layer } from '../../src/core/model/layers';
import type { CallView, LayerView } from '../../src/core/views/call';
import { ChartCanvas } from '../charts/chart-canvas';
import { usePalette, type Palette } from '../charts/theme';
import { Icon } from '../controls';
import { useSavedState } from '../host';
import { percent, Section, Swatch } from './basics';
import { BlockButton, type OnBlock } from './block-button';
import { LinkButton } from './links';

/** The smaller layers fold into one line, so that the pictures below stay in view. Chosen by eye. */
const FIRST_LAYERS = 4;
/** Against an emptier window the stack would be a few pixels wide, so it is drawn against its own size. */
const LEAST_VISIBLE_FILL = 0.02;

/** The layers of a call, stacked against the window's size. */
export function Budget({ call, onBlock }: { call: CallView; onBlock?: OnBlock }): JSX.Element {
  const palette = usePalette();
  const [openLayers, setOpenLayers] = useSavedState<Layer[]>('openLayers', []);
  const { compactsAtTokens, inputTokens, layers } = call;
  const isEnlarged = inputTokens < (call.windowTokens ?? 0) * LEAST_VISIBLE_FILL;
  const scaleTokens = Math.max(isEnlarged ? 0 : (call.windowTokens ?? 0), inputTokens, 1);
  const config = useMemo(() => stackConfig(layers, scaleTokens, palette), [layers, scaleTokens, palette]);
  const description = layers
    .map(({ layer, tokens, basis }) => `${LAYER_WORDS[layer].name} ${formatTokens(tokens, basis)}`)
    .join(', ');
  const [showsAll, setShowsAll] = useState(false);
  const smaller = layers.slice(FIRST_LAYERS).filter(({ layer }) => !openLayers.includes(layer));
  const folded = showsAll || smaller.length < 2 ? [] : smaller;
  const marksBasis = !areAllEstimated(layers);
  const toggle = (layer: Layer): void =>
    setOpenLayers(
      openLayers.includes(layer) ? openLayers.filter((open) => open !== layer) : [...openLayers, layer],
    );
  return (
    <Section
      title="Budget"
      aside={
        isEnlarged
          ? 'the used part, enlarged'
          : compactsAtTokens && (
              <>
                <span class="limit-key" /> compacts at {formatTokens(compactsAtTokens, 'estimated')}
              </>
            )
      }
    >
      <div class="budget-stack">
        <ChartCanvas class="budget-chart" config={config} description={`Tokens by layer: ${description}`} />
        {compactsAtTokens && !isEnlarged && (
          <div class="limit" style={{ left: percent(compactsAtTokens / scaleTokens) }} />
        )}
      </div>
      <ul class="rows">
        {layers
          .filter((layer) => !folded.includes(layer))
          .map((layer) => (
            <LayerRow
              key={layer.layer}
              view={layer}
              inputTokens={inputTokens}
              marksBasis={marksBasis}
              isOpen={openLayers.includes(layer.layer)}
              onToggle={() => toggle(layer.layer)}
              onBlock={onBlock}
            />
          ))}
        <li class="budget-foot">
          {folded.length > 0 && (
            <LinkButton onClick={() => setShowsAll(true)}>
              {folded.length} smaller layers, {formatShare(tokensIn(folded) / inputTokens)}
            </LinkButton>
          )}
          {!marksBasis && (
            <span class="muted" title="A bill gives only a call's total, so its split is an estimate.">
              all estimated
            </span>
          )}
        </li>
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
  marksBasis: boolean;
  isOpen: boolean;
  onToggle: () => void;
  onBlock: OnBlock | undefined;
}

function LayerRow({
  view: { layer, tokens, basis, largest, blockCount },
  inputTokens,
  marksBasis,
  isOpen,
  onToggle,
  onBlock,
}: LayerRowProps): JSX.Element {
  const { name, holds } = LAYER_WORDS[layer];
  const blocks = largest.filter(({ id }) => id !== null);
  return (
    <li>
      <button type="button" class="row layer-row" aria-expanded={isOpen} title={holds} onClick={onToggle}>
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
        <Swatch layer={layer} />
        <span class="label">{name}</span>
        <span class="figure">{formatTokens(tokens, marksBasis ? basis : undefined)}</span>
        <span class="figure share muted">{formatShare(tokens / inputTokens)}</span>
      </button>
      {isOpen && (
        <ul class="rows nested">
          {blocks.map((block) => (
            <BlockButton key={block.id} block={block} marksBasis={marksBasis} onBlock={onBlock} />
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
