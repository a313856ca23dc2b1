import { formatHitRate, formatTokens, formatUsd, outputMarkOf, type Mark } from './quantities';
import { LAYER_WORDS, LAYERS, type Layer } from '../model/layers';
import type { RunSummary } from '../views/summary';

export type Unit = 'count' | 'tokens' | 'usd' | 'share';

/** Null is unknown. */
export interface Figure {
  value: number | null;
  basis: Mark;
}

export interface ComparedRow {
  name: string;
  layer?: Layer;
  unit: Unit;
  a: Figure;
  b: Figure;
}

export interface ComparedSection {
  title: string;
  rows: ComparedRow[];
}

const MOST_TOOLS = 12;

type Measure = (run: RunSummary) => number | null;

/** Two runs side by side. The inspector and the terminal draw the same rows. */
export function compareRuns(a: RunSummary, b: RunSummary): ComparedSection[] {
  const row = (
    name: string,
    unit: Unit,
    measure: Measure,
    basis?: Mark | typeof outputMarkOf,
  ): ComparedRow => {
    const figureOf = (run: RunSummary): Figure => ({
      value: measure(run),
      basis: typeof basis === 'function' ? basis(run.totals) : (basis ?? run.totals.basis),
    });
    return { name, unit, a: figureOf(a), b: figureOf(b) };
  };
  const layers = LAYERS.filter((layer) =>
    [a, b].some((run) => run.layers.some((own) => own.layer === layer)),
  );
  const layerRows = (unit: Unit, key: 'tokens' | 'costUsd'): ComparedRow[] =>
    layers.map((layer) => ({
      ...row(LAYER_WORDS[layer].name, unit, (run) => partOf(run.layers, 'layer', layer, key), 'estimated'),
      layer,
    }));
  const toolRows = toolNames(a, b).map((name) =>
    row(name, 'tokens', (run) => partOf(run.tools, 'name', name, 'resultTokens'), 'estimated'),
  );
  const isPriced = a.totals.costUsd !== null || b.totals.costUsd !== null;
  const costRows = [
    ...layerRows('usd', 'costUsd'),
    row('Output', 'usd', (run) => run.outputCostUsd, outputMarkOf),
  ];
  return [
    {
      title: 'Run',
      rows: [
        row('Cost', 'usd', (run) => run.totals.costUsd, outputMarkOf),
        row('Calls', 'count', (run) => run.totals.calls, 'counted'),
        row('Input tokens', 'tokens', (run) => run.totals.inputTokens),
        row('Output tokens', 'tokens', (run) => run.totals.outputTokens, outputMarkOf),
        row('Peak window', 'tokens', (run) => run.peakTokens),
        row('Compactions', 'count', (run) => run.compactionCount, 'counted'),
      ],
    },
    {
      title: 'Cache',
      rows: [
        row('Hit rate', 'share', (run) => run.totals.cacheHitRate),
        row('Tokens written', 'tokens', (run) => run.totals.cacheWriteTokens),
        row('Breaks', 'count', (run) => run.breaks.count, 'counted'),
        row('Tokens lost', 'tokens', (run) => run.breaks.lostTokens),
        row('Cost of breaks', 'usd', (run) => run.breaks.extraCostUsd, 'estimated'),
      ],
    },
    { title: 'Input tokens by layer', rows: layerRows('tokens', 'tokens') },
    { title: 'Cost by layer', rows: isPriced ? costRows : [] },
    { title: 'Result tokens by tool', rows: toolRows },
  ].filter(({ rows }) => rows.length > 0);
}

/** A part that a run does not have is zero, not unknown. */
function partOf<Part, Key extends keyof Part>(
  parts: Part[],
  idKey: keyof Part,
  id: string,
  key: Key,
): Part[Key] | 0 {
  const part = parts.find((candidate) => candidate[idKey] === id);
  return part ? part[key] : 0;
}

function toolNames(a: RunSummary, b: RunSummary): string[] {
  const tools = [...a.tools, ...b.tools].sort((x, y) => y.resultTokens - x.resultTokens);
  return [...new Set(tools.map(({ name }) => name))].slice(0, MOST_TOOLS);
}

export function formatFigure({ value, basis }: Figure, unit: Unit): string {
  if (unit === 'usd') return formatUsd(value, basis);
  if (value === null) return 'unknown';
  if (unit === 'share') return formatHitRate(value, basis);
  return unit === 'tokens' ? formatTokens(value, basis) : String(value);
}

/** From the first run to the second. Empty where either figure is unknown. */
export function formatChange({ a, b, unit }: ComparedRow): string {
  if (a.value === null || b.value === null) return '';
  // Amounts under a cent are all written alike, however much they differ.
  const isUnderCent = unit === 'usd' && a.value !== b.value && Math.max(a.value, b.value) < 0.005;
  if (formatFigure(a, unit) === formatFigure(b, unit)) return isUnderCent ? '' : 'same';
  const change = Math.abs(b.value - a.value);
  const sign = b.value > a.value ? '+' : '−';
  if (unit === 'share') return `${sign}${Math.round(change * 100)} points`;
  if (unit === 'count') return `${sign}${change}`;
  if (a.value === 0) return 'new';
  return b.value >= a.value * 3
    ? `×${(b.value / a.value).toFixed(1)}`
    : `${sign}${Math.max(1, Math.round((change / a.value) * 100))}%`;
}
