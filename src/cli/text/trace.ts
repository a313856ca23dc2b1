import type { CacheSummary } from '../../core/model/cache';
import type { CacheDiff } from '../../core/views/cache';
import { formatQuantity, formatTokens, plural, preview } from '../../core/wording/quantities';
import type { StandingInstruction } from '../../core/views/instructions';
import { caveatOf } from '../../core/wording/instructions';
import { plainText } from '../../core/basics/plain-text';
import { largestOf } from '../../core/basics/sums';
import type { CallView, Timeline, TraceView } from '../../core/views/call';
import type { ShownTotals } from '../../core/views/report';
import { colors } from '../colors';
import { columns, dimLines, fit, heading, showPath, wrap } from '../terminal';
import { cacheLines } from './cache';
import { budgetLines, windowLines } from './call';
import { findingLines, notApplicableLines } from './findings';
import { compactedRuleLines } from './instructions';
import { sparkline } from './sparkline';
import { gapWords } from '../../core/wording/gaps';
import { gapOf, knownPartOf } from '../../core/model/quantity';

const MOST_THREADS = 10;

interface ThreadRow {
  title: string;
  totals: ShownTotals;
}

interface Views {
  trace: TraceView;
  threads: ThreadRow[];
  verdict: string;
  timeline: Timeline;
  call: CallView;
  instructions: StandingInstruction[];
  cache: CacheSummary;
  diff: CacheDiff | null;
}

export function traceLines(views: Views): string[] {
  const { trace, threads, verdict, timeline, call, instructions, cache, diff } = views;
  const caveat = caveatOf(trace.findings, call.pins.length > 0);
  return [
    colors.bold(fit(`${trace.formatName} · ${preview(trace.title)}`, 0)),
    ...(trace.runs
      ? wrap(`Run ${trace.runs.shown} of ${trace.runs.count} in this file. Choose another with --run <n>.`)
      : []),
    ...wrap(totalsLine(trace)),
    ...wrap(verdict),
    ...trace.totals.gaps.flatMap((gap) => wrap(gapWords(gap)).map(colors.yellow)),
    ...budgetLines(call),
    ...windowLines(call, diff),
    ...timelineLines(timeline),
    ...compactedRuleLines(instructions),
    ...cacheLines(cache, trace.totals, call),
    ...threadLines(threads, gapOf(trace.totals.gaps, 'unrecordedAgents')?.titles ?? []),
    ...heading('FINDINGS'),
    ...(trace.findings.length > 0 ? trace.findings.flatMap(findingLines) : ['  None.']),
    ...(caveat ? dimLines(caveat, '  ') : []),
    ...notApplicableLines(trace.notApplicable),
    ...(trace.problems.length > 0 ? heading('NOT READ') : []),
    ...trace.problems.flatMap(({ file, line, message }) =>
      wrap(`${showPath(file)}:${line}: ${message}`, '  '),
    ),
  ];
}

export function keyLines({ totals }: TraceView): string[] {
  const part = totals.gaps.length > 0 ? ', and ≥ or + a part' : '';
  const key = `≈ marks an estimate${part}. Other counts are billed or counted; costs are at the provider's list prices.`;
  return ['', ...dimLines(key)];
}

function totalsLine({ totals: { calls, input, output, cost, hitRate } }: TraceView): string {
  return [
    `${input.state === 'atLeast' ? '≥' : ''}${plural(calls, 'call')}`,
    `${formatQuantity(input)} tokens in`,
    `${formatQuantity(output)} out`,
    formatQuantity(cost),
    `${hitRate.state === 'unknown' ? 'unknown share' : formatQuantity(hitRate)} read from cache`,
  ].join(' · ');
}

function timelineLines({ inputTokens, basis, breaks, compactions }: Timeline): string[] {
  if (inputTokens.length < 2) return [];
  const width = Math.min(inputTokens.length, columns() - 4);
  const columnOf = (call: number): number => Math.floor((call * width) / inputTokens.length);
  const peakTokens = largestOf(inputTokens);
  const marks = Array.from({ length: width }, () => ' ');
  for (const call of breaks) marks[columnOf(call)] = colors.yellow('x');
  for (const call of compactions) marks[columnOf(call)] = 'c';
  const key = [`  ${marks.join('')}`.trimEnd(), colors.dim('  x cache break, c compaction')];
  return [
    ...heading(`CALLS · peak ${formatTokens(peakTokens, basis)}`),
    `  ${sparkline(inputTokens, width, peakTokens)}`,
    ...(breaks.length + compactions.length > 0 ? key : []),
  ];
}

function threadLines(threads: ThreadRow[], unrecorded: string[]): string[] {
  if (threads.length + unrecorded.length < 2) return [];
  const largest = threads
    .toSorted((a, b) => (knownPartOf(b.totals.input) ?? 0) - (knownPartOf(a.totals.input) ?? 0))
    .slice(0, MOST_THREADS);
  const rows = largest.map(({ title, totals }) => {
    const cost = formatQuantity(totals.cost).padStart(9);
    return `  ${plural(totals.calls, 'call').padStart(10)} ${cost}  ${plainText(preview(title, columns() - 26))}`;
  });
  const more = threads.length > largest.length ? [`  and ${threads.length - largest.length} smaller`] : [];
  const missing = unrecorded
    .slice(0, MOST_THREADS)
    .map((title) => `  ${'not recorded'.padStart(20)}  ${plainText(preview(title, columns() - 26))}`);
  if (unrecorded.length > missing.length)
    missing.push(`  and ${unrecorded.length - missing.length} more not recorded`);
  return [...heading('THREADS'), ...rows, ...more, ...missing];
}
