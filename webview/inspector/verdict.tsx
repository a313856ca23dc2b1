import type { JSX } from 'preact';
import { formatFigure } from '../../src/core/wording/comparison';
import {
  formatTokens,
  formatUsd,
  LOWER_BOUND_WORDS,
  outputMarkOf,
  withCommas,
} from '../../src/core/wording/quantities';
import type { RunSummary } from '../../src/core/views/summary';
import { IconButton } from '../controls';
import { useHost, useQuery, useSend, useTrace } from '../host';
import { BestChange } from '../parts/best-change';
import { RunLink } from '../parts/run-link';

/** The run's name, what dominates it, and its totals. */
export function Verdict(): JSX.Element {
  const send = useSend();
  const { isEditor } = useHost();
  const { trace, isLive } = useTrace();
  const summary = useQuery('summary', {}).value;
  return (
    <header class="verdict">
      <div class="title-line">
        <h1 title={`${trace.title}\n${trace.file}`}>{trace.title}</h1>
        {isLive && <span class="live">live</span>}
        <RunLink />
        <span class="label muted">{[trace.formatName, ...(summary?.models ?? [])].join(' · ')}</span>
        {isEditor && (
          <IconButton icon="export" label="Export…" onClick={() => send('act', { action: 'export' })} />
        )}
      </div>
      <div class="sentences">
        <p>{summary?.verdict}</p>
        {summary && <BestChange isInInspector />}
      </div>
      {summary && <Totals summary={summary} />}
    </header>
  );
}

function Totals({ summary: { totals, peakTokens } }: { summary: RunSummary }): JSX.Element {
  const { basis, cacheHitRate } = totals;
  const outputMark = outputMarkOf(totals);
  const bound = totals.isLowerBound ? LOWER_BOUND_WORDS : undefined;
  const figures = [
    [
      'cost',
      formatUsd(totals.costUsd, outputMark),
      bound ?? "At the provider's list prices, sub-agents included",
    ],
    ['calls', withCommas(totals.calls), 'Requests to a model, sub-agents included'],
    ['tokens in', formatTokens(totals.inputTokens, basis), `Summed over all calls; ${basis}`],
    ['tokens out', formatTokens(totals.outputTokens, outputMark), bound ?? `Summed over all calls; ${basis}`],
    [
      'from cache',
      formatFigure({ value: cacheHitRate, basis }, 'share'),
      'Tokens read from cache over all input',
    ],
    ['peak window', formatTokens(peakTokens, basis), `The largest call; ${basis}`],
  ];
  return (
    <dl class="totals">
      {figures.map(([name, value, meaning]) => (
        <div key={name} title={meaning}>
          <dt class="muted">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
