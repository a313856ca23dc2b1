import { sum } from '../basics/sums';
import { LAYER_WORDS, LAYERS, type Layer } from '../model/layers';
import { asCompleteAs, countAmong, quantity, type Quantity } from '../model/quantity';
import type { Effect } from '../model/tool-fact';
import type { LayerSpend, RunSummary, ToolSpend } from '../views/summary';
import { formatQuantity } from './quantities';

export interface ComparedRow {
  name: string;
  layer?: Layer;
  a: Quantity;
  b: Quantity;
  /** False where the two figures do not measure the same thing. */
  isComparable: boolean;
}

export interface ComparedSection {
  title: string;
  rows: ComparedRow[];
}

/** A guess at how many rows are read. */
const MOST_TOOLS = 12;
/** What an unrecorded part usually holds. */
const SET_UP_LAYERS: Layer[] = ['system', 'tools', 'memory'];
/** An unrecorded part under this share of the recorded set-up is the error of an estimate, and hides nothing. A guess. */
const LEAST_HIDING_SHARE = 0.1;

const EFFECT_NAMES: Record<Effect, string> = {
  read: 'Read files',
  search: 'Search files',
  fetch: 'Web and other look-ups',
  edit: 'Edit files',
  run: 'Run commands',
  delegate: 'Sub-agents',
  skill: 'Skills',
  plan: 'Plans',
  wait: 'Wait',
  other: 'Other tools',
};

type Measure = (run: RunSummary) => Quantity;
type Pair = [a: RunSummary, b: RunSummary];

/** Two runs side by side. The inspector and the terminal draw the same rows. */
export function compareRuns(...runs: Pair): ComparedSection[] {
  const isPriced = runs.some(({ totals }) => totals.cost.state !== 'unknown');
  const layerTokens = layerRows(runs, (run, spend) => inputPart(run, spend?.tokens));
  const layerCosts = layerRows(
    runs,
    (run, spend) => spend?.cost ?? asCompleteAs(run.totals.cost, 0, 'estimated'),
  );
  const output = row(runs, 'Output', (run) => run.outputCost);
  return [
    { title: 'Run', rows: runRows(runs) },
    { title: 'Cache', rows: cacheRows(runs) },
    { title: 'Input tokens by layer', rows: layerTokens },
    { title: 'Cost by layer', rows: isPriced ? [...layerCosts, output] : [] },
    ...toolSections(runs),
  ].filter(({ rows }) => rows.length > 0);
}

export function makersOf({ formatName, models }: RunSummary): string {
  return [formatName, models.join(', ') || 'unknown model'].join(' · ');
}

/** Why some rows give no change. */
export function comparisonNote(a: RunSummary, b: RunSummary): string {
  const rule = 'No change is given where a figure is unknown or only a part (≥ or +).';
  if (haveComparableInput([a, b])) return rule;
  const partial = [a.hasPartialWindows && 'A', b.hasPartialWindows && 'B'].filter(Boolean).join(' and ');
  return `${rule} The input of ${partial} is sized from a record of only a part of what was sent, so it is not compared.`;
}

/** Two files of one format that leave out the same things can be compared in what they do hold. */
function recordAlike([a, b]: Pair): boolean {
  return (
    a.formatName === b.formatName &&
    a.hasPartialWindows === b.hasPartialWindows &&
    hidesSetUp(a) === hidesSetUp(b)
  );
}

function haveComparableInput(runs: Pair): boolean {
  return recordAlike(runs) || runs.every((run) => !run.hasPartialWindows);
}

function row([a, b]: Pair, name: string, measure: Measure): ComparedRow {
  return { name, a: measure(a), b: measure(b), isComparable: true };
}

/** For a figure that follows from the size of the windows. */
function inputRow(runs: Pair, name: string, measure: Measure): ComparedRow {
  return { ...row(runs, name, measure), isComparable: haveComparableInput(runs) };
}

function runRows(runs: Pair): ComparedRow[] {
  return [
    inputRow(runs, 'Cost', ({ totals }) => totals.cost),
    row(runs, 'Calls', ({ totals }) => countAmong(totals.input, totals.calls)),
    inputRow(runs, 'Input tokens', ({ totals }) => totals.input),
    row(runs, 'Output tokens', ({ totals }) => totals.output),
    inputRow(runs, 'Peak window', ({ totals, peakTokens }) => asCompleteAs(totals.input, peakTokens)),
    row(runs, 'Compactions', ({ totals, compactionCount }) => countAmong(totals.input, compactionCount)),
  ];
}

function cacheRows(runs: Pair): ComparedRow[] {
  return [
    row(runs, 'Hit rate', ({ totals }) => totals.hitRate),
    row(runs, 'Tokens written', ({ totals }) => totals.cacheWrite),
    row(runs, 'Breaks', ({ totals, breaks }) => countAmong(totals.cacheRead, breaks.count)),
    row(runs, 'Tokens lost', ({ totals, breaks }) => asCompleteAs(totals.cacheRead, breaks.lostTokens)),
    row(runs, 'Cost of breaks', ({ totals: { cacheRead }, breaks }) =>
      cacheRead.state === 'unknown' ? cacheRead : breaks.extraCost,
    ),
  ];
}

function layerRows(runs: Pair, measure: (run: RunSummary, spend?: LayerSpend) => Quantity): ComparedRow[] {
  const layers = LAYERS.filter((layer) => runs.some((run) => layerIn(run, layer)));
  const isAlike = recordAlike(runs);
  return layers.map((layer) => {
    const own = inputRow(runs, LAYER_WORDS[layer].name, (run) => {
      const spend = layerIn(run, layer);
      const amount = measure(run, spend);
      if (amount.state === 'unknown' || isAlike || !mayHide(run, layer)) return amount;
      // An unknown cost would be written "unpriced", which is not the reason here, so the unit is a count.
      return spend ? { ...amount, state: 'atLeast' } : quantity('count', null, 'estimated');
    });
    // Where two files record different things, their unrecorded parts measure different things too.
    return { ...own, layer, isComparable: own.isComparable && (isAlike || layer !== 'unrecorded') };
  });
}

/** Whether the run may have sent more of a layer than its file shows. */
function mayHide(run: RunSummary, layer: Layer): boolean {
  return SET_UP_LAYERS.includes(layer) ? hidesSetUp(run) : run.hasPartialWindows && !layerIn(run, layer);
}

function hidesSetUp(run: RunSummary): boolean {
  const tokensOf = (own: Layer): number => layerIn(run, own)?.tokens ?? 0;
  return (
    run.hasPartialWindows || tokensOf('unrecorded') > sum(SET_UP_LAYERS.map(tokensOf)) * LEAST_HIDING_SHARE
  );
}

/** Two agents have other names for the same tools, so theirs are matched by what they do. */
function toolSections(runs: Pair): ComparedSection[] {
  const isOneAgent = runs[0].formatName === runs[1].formatName;
  const spendsOf = (run: RunSummary): ToolSpend[] => (isOneAgent ? run.tools : run.effects);
  const ranked = runs.flatMap(spendsOf).sort((x, y) => y.resultTokens - x.resultTokens);
  const names = [...new Set(ranked.map(({ name }) => name))].slice(0, MOST_TOOLS);
  const spendIn = (run: RunSummary, name: string): ToolSpend | undefined =>
    spendsOf(run).find((spend) => spend.name === name);
  const label = (name: string): string => (isOneAgent ? name : EFFECT_NAMES[name as Effect]);
  const tokens = names.map((name) =>
    inputRow(runs, label(name), (run) => inputPart(run, spendIn(run, name)?.resultTokens)),
  );
  const calls = names.map((name) =>
    row(runs, label(name), (run) => countAmong(run.totals.input, spendIn(run, name)?.calls ?? 0)),
  );
  return [
    { title: 'Result tokens by tool', rows: tokens },
    { title: 'Calls by tool', rows: calls },
  ];
}

function layerIn({ layers }: RunSummary, layer: Layer): LayerSpend | undefined {
  return layers.find((own) => own.layer === layer);
}

/** A part that a run does not have is zero, not unknown. */
function inputPart({ totals }: RunSummary, tokens = 0): Quantity {
  return asCompleteAs(totals.input, tokens, 'estimated');
}

/** From the first run to the second. Empty where either figure is unknown or a part. */
export function formatChange({ a, b, isComparable }: ComparedRow): string {
  if (!isComparable || a.state !== 'known' || b.state !== 'known') return '';
  const { unit } = a;
  // Amounts under a cent are all written alike, however much they differ.
  const isUnderCent = unit === 'usd' && a.value !== b.value && Math.max(a.value, b.value) < 0.005;
  if (formatQuantity(a) === formatQuantity(b) || a.value === b.value) return isUnderCent ? '' : 'same';
  const change = Math.abs(b.value - a.value);
  const sign = b.value > a.value ? '+' : '−';
  if (unit === 'share') return `${sign}${Math.round(change * 100)} points`;
  if (unit === 'count') return `${sign}${change}`;
  if (a.value === 0) return 'new';
  if (b.value >= a.value * 3) return `×${(b.value / a.value).toFixed(1)}`;
  // Rounding must not show −100% for something that is still there.
  const share = b.value > 0 && b.value < a.value ? Math.min(change / a.value, 0.99) : change / a.value;
  return `${sign}${Math.max(1, Math.round(share * 100))}%`;
}
