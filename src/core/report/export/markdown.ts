import { largestOf } from '../../basics/sums';
import { leverWords, savingWords } from '../../wording/best-changes';
import { CAUSE_NAMES } from '../../wording/cache';
import { formatQuantity, formatTokens, formatUsd } from '../../wording/quantities';
import type { Finding } from '../../model/finding';
import { caveatOf } from '../../wording/instructions';
import { LAYER_WORDS } from '../../model/layers';
import type { RunSummary } from '../../views/summary';
import { plainText } from '../../basics/plain-text';
import { REPLAY_CAVEAT } from '../../views/replay';
import type { Profile } from '../profile';
import { findSavings } from '../savings';
import { summarize } from '../summary';
import { buildTasks } from '../queries/tasks';
import { asCompleteAs, countAmong, type Quantity } from '../../model/quantity';
import { gapWords } from '../../wording/gaps';
import { fileNameOf } from '../../basics/file-name';

const MOST_ROWS = 20;
const MOST_CHANGES = 5;

/** A report to paste into an issue or a pull request. */
export async function markdownReport(profile: Profile): Promise<string> {
  const summary = summarize(profile.analysis);
  const parts = [
    `# ${code(summary.title)}`,
    `${summary.formatName} · ${summary.models.map(code).join(', ') || 'unknown model'}`,
    summary.verdict,
    totalsTable(summary),
    ...summary.totals.gaps.map((gap) => gapWords(gap, code)),
    ...section('What saves most', await changesTable(profile)),
    ...section('Layers, summed over all calls', layersTable(summary)),
    ...section('Tools', toolsTable(summary)),
    ...section('Requests, costliest first', tasksTable(profile)),
    ...section('Cache breaks, costliest first', breaksTable(profile)),
    ...section(
      'Findings',
      [...profile.findings.map(findingText), caveatOf(profile.findings)].join('\n\n').trim(),
    ),
    ...section('Not read', problemsTable(profile)),
    "≈ marks an estimate, and ≥ or + a part. Other token counts are billed or counted, and costs are at the provider's list prices.",
  ];
  return `${parts.join('\n\n')}\n`;
}

/** A fence that is longer than any run of backticks inside it. */
function fenceFor(text: string, leastLength: number): string {
  const longest = largestOf((text.match(/`+/g) ?? []).map(({ length }) => length));
  return '`'.repeat(Math.max(leastLength, longest + 1));
}

/** Text from a trace always stands in code, where no renderer makes a link, an image or markup of it. */
function code(text: string): string {
  // A bar would end a table's cell, and renderers disagree on how to escape one.
  const line = plainText(text).replace(/\s+/g, ' ').replaceAll('|', '¦');
  const fence = fenceFor(line, 1);
  return `${fence} ${line} ${fence}`;
}

function section(title: string, body: string): string[] {
  return body ? [`## ${title}`, body] : [];
}

function table(head: string[], rows: (string | number)[][]): string {
  if (rows.length === 0) return '';
  const alignment = head.map((_, index) => (index === 0 ? '---' : '--:'));
  const more = rows.length > MOST_ROWS ? `\n\nAnd ${rows.length - MOST_ROWS} more.` : '';
  const lines = [head, alignment, ...rows.slice(0, MOST_ROWS)].map((cells) => `| ${cells.join(' | ')} |`);
  return lines.join('\n') + more;
}

function totalsTable({ totals, peakTokens }: RunSummary): string {
  const { cost, calls, input, output, hitRate } = totals;
  const figures = [cost, countAmong(input, calls), input, output, asCompleteAs(input, peakTokens), hitRate];
  return table(
    ['Cost', 'Calls', 'Tokens in', 'Tokens out', 'Peak window', 'From cache'],
    [figures.map(formatQuantity)],
  );
}

async function changesTable(profile: Profile): Promise<string> {
  const changes = (await findSavings(profile)).slice(0, MOST_CHANGES);
  const rows = changes.map((change) => [
    change.policy ? change.title : code(change.title),
    savingWords(change, profile.analysis.totals),
    leverWords(change),
  ]);
  const caveat = changes.some(({ policy }) => policy) ? `\n\n${REPLAY_CAVEAT}` : '';
  return table(['Change, by itself', 'Saves', 'It takes'], rows) + caveat;
}

function estimates(tokens: number, cost: Quantity): string[] {
  return [formatTokens(tokens, 'estimated'), formatQuantity(cost)];
}

function layersTable({ layers, totals, outputCost }: RunSummary): string {
  const rows = layers.map(({ layer, tokens, cost }) => [LAYER_WORDS[layer].name, ...estimates(tokens, cost)]);
  const output = ['Output', formatQuantity(totals.output), formatQuantity(outputCost)];
  return table(['Layer', 'Tokens', 'Cost'], [...rows, output]);
}

function toolsTable({ tools }: RunSummary): string {
  const rows = tools.map(({ name, calls, resultTokens, cost }) => [
    code(name),
    calls,
    ...estimates(resultTokens, cost),
  ]);
  return table(['Tool', 'Calls', 'Result tokens', 'Carry cost'], rows);
}

function tasksTable({ analysis }: Profile): string {
  const rows = buildTasks(analysis, { isRanked: true, count: Infinity }).items.map(
    ({ number, request, spend: { totals } }) => [
      `${number === null ? '' : `${number}: `}${code(request)}`,
      totals.calls,
      formatQuantity(totals.input),
      formatQuantity(totals.cost),
    ],
  );
  return table(['Request', 'Calls', 'Tokens in', 'Cost'], rows);
}

function breaksTable({ analysis }: Profile): string {
  const breaks = analysis.threads.flatMap(({ thread, calls }) =>
    calls.flatMap(({ cacheBreak, index }) =>
      cacheBreak ? { ...cacheBreak, index, title: thread.title } : [],
    ),
  );
  const rows = breaks
    .sort((a, b) => (b.extraCostUsd ?? 0) - (a.extraCostUsd ?? 0) || b.lostTokens - a.lostTokens)
    .map(({ cause, certainty, index, title, lostTokens, basis, extraCostUsd }) => [
      cause === 'unknown' ? CAUSE_NAMES[cause] : `${CAUSE_NAMES[cause]} (${certainty})`,
      `${code(title)}, call ${index + 1}`,
      formatTokens(lostTokens, basis),
      formatUsd(extraCostUsd, 'estimated'),
    ]);
  return table(['Cause', 'At', 'Tokens lost', 'Extra cost'], rows);
}

function problemsTable({ analysis }: Profile): string {
  const rows = analysis.trace.problems.map(({ file, line, message }) => [
    code(message),
    code(fileNameOf(file)),
    line,
  ]);
  return table(['Problem', 'File', 'Line'], rows);
}

function findingText({ rule, name = rule, severity, message, remedy, costUsd, line }: Finding): string {
  const saving = typeof costUsd === 'number' ? `, ${formatUsd(costUsd, 'estimated')}` : '';
  const text = plainText(`${message}\n${remedy}`);
  const fence = fenceFor(text, 3);
  return `**${name}** (${severity}${saving}, line ${line})\n\n${fence}text\n${text}\n${fence}`;
}
