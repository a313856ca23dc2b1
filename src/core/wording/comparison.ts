import { formatQuantity } from './quantities';
import { LAYER_WORDS, LAYERS, type Layer } from '../model/layers';
import { asCompleteAs, countAmong, type Quantity } from '../model/quantity';
import type { LayerSpend, RunSummary } from '../views/summary';

export interface ComparedRow {
  name: string;
  layer?: Layer;
  a: Quantity;
  b: Quantity;
}

export interface ComparedSection {
  title: string;
  rows: ComparedRow[];
}

const MOST_TOOLS = 12;

type Measure = (run: RunSummary) => Quantity;

/** Two runs side by side. The inspector and the terminal draw the same rows. */
export function compareRuns(a: RunSummary, b: RunSummary): ComparedSection[] {
  const row = (name: string, measure: Measure): ComparedRow => ({ name, a: measure(a), b: measure(b) });
  const layers = LAYERS.filter((layer) => layerIn(a, layer) ?? layerIn(b, layer));
  const layerRows = (measure: (run: RunSummary, layer: Layer) => Quantity): ComparedRow[] =>
    layers.map((layer) => ({ ...row(LAYER_WORDS[layer].name, (run) => measure(run, layer)), layer }));
  const toolRows = toolNames(a, b).map((name) =>
    row(name, (run) => inputPart(run, run.tools.find((tool) => tool.name === name)?.resultTokens)),
  );
  const isPriced = [a, b].some(({ totals }) => totals.cost.state !== 'unknown');
  const costRows = [
    ...layerRows((run, layer) => layerIn(run, layer)?.cost ?? asCompleteAs(run.totals.cost, 0, 'estimated')),
    row('Output', (run) => run.outputCost),
  ];
  return [
    {
      title: 'Run',
      rows: [
        row('Cost', ({ totals }) => totals.cost),
        row('Calls', ({ totals }) => countAmong(totals.input, totals.calls)),
        row('Input tokens', ({ totals }) => totals.input),
        row('Output tokens', ({ totals }) => totals.output),
        row('Peak window', ({ totals, peakTokens }) => asCompleteAs(totals.input, peakTokens)),
        row('Compactions', ({ totals, compactionCount }) => countAmong(totals.input, compactionCount)),
      ],
    },
    {
      title: 'Cache',
      rows: [
        row('Hit rate', ({ totals }) => totals.hitRate),
        row('Tokens written', ({ totals }) => totals.cacheWrite),
        row('Breaks', ({ totals, breaks }) => countAmong(totals.cacheRead, breaks.count)),
        row('Tokens lost', ({ totals, breaks }) => asCompleteAs(totals.cacheRead, breaks.lostTokens)),
        row('Cost of breaks', ({ breaks }) => breaks.extraCost),
      ],
    },
    {
      title: 'Input tokens by layer',
      rows: layerRows((run, layer) => inputPart(run, layerIn(run, layer)?.tokens)),
    },
    { title: 'Cost by layer', rows: isPriced ? costRows : [] },
    { title: 'Result tokens by tool', rows: toolRows },
  ].filter(({ rows }) => rows.length > 0);
}

function layerIn({ layers }: RunSummary, layer: Layer): LayerSpend | undefined {
  return layers.find((own) => own.layer === layer);
}

/** A part that a run does not have is zero, not unknown. */
function inputPart({ totals }: RunSummary, tokens = 0): Quantity {
  return asCompleteAs(totals.input, tokens, 'estimated');
}

function toolNames(a: RunSummary, b: RunSummary): string[] {
  const tools = [...a.tools, ...b.tools].sort((x, y) => y.resultTokens - x.resultTokens);
  return [...new Set(tools.map(({ name }) => name))].slice(0, MOST_TOOLS);
}

/** From the first run to the second. Empty where either figure is unknown or a part. */
export function formatChange({ a, b }: ComparedRow): string {
  if (a.state !== 'known' || b.state !== 'known') return '';
  const { unit } = a;
  // Amounts under a cent are all written alike, however much they differ.
  const isUnderCent = unit === 'usd' && a.value !== b.value && Math.max(a.value, b.value) < 0.005;
  if (formatQuantity(a) === formatQuantity(b)) return isUnderCent ? '' : 'same';
  const change = Math.abs(b.value - a.value);
  const sign = b.value > a.value ? '+' : '−';
  if (unit === 'share') return `${sign}${Math.round(change * 100)} points`;
  if (unit === 'count') return `${sign}${change}`;
  if (a.value === 0) return 'new';
  return b.value >= a.value * 3
    ? `×${(b.value / a.value).toFixed(1)}`
    : `${sign}${Math.max(1, Math.round((change / a.value) * 100))}%`;
}
