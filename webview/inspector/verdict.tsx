import type { JSX } from 'preact';
import { callsWords } from '../../src/core/wording/threads';
import { formatQuantity } from '../../src/core/wording/quantities';
import type { RunSummary } from '../../src/core/views/summary';
import { IconButton } from '../controls';
import { useHost, useQuery, useSend, useTrace } from '../host';
import { BestChange } from '../parts/best-change';
import { LiveMark } from '../parts/live-mark';
import { RunLink } from '../parts/run-link';
import { asCompleteAs, countAmong, type Quantity } from '../../src/core/model/quantity';
import { Gaps } from '../parts/gaps';

/** The run's name, what dominates it, and its totals. */
export function Verdict(): JSX.Element {
  const send = useSend();
  const { isEditor } = useHost();
  const { trace } = useTrace();
  const summary = useQuery('summary', {}).value;
  return (
    <header class="verdict">
      <div class="title-line">
        <h1 title={`${trace.title}\n${trace.file}`}>{trace.title}</h1>
        <LiveMark />
        <RunLink />
        <span class="label muted wide-only">
          {[trace.formatName, ...(summary?.models ?? [])].join(' · ')}
        </span>
        {isEditor && (
          <IconButton icon="export" label="Export…" onClick={() => send('act', { action: 'export' })} />
        )}
      </div>
      <div class="sentences">
        <p>{summary?.verdict}</p>
        <Gaps gaps={trace.totals.gaps} />
      </div>
      {summary && <Totals summary={summary} />}
      {summary && <BestChange isInInspector />}
    </header>
  );
}

function Totals({ summary: { totals, peakTokens } }: { summary: RunSummary }): JSX.Element {
  const { basis, cost, calls, input, output, hitRate } = totals;
  const { threads } = useTrace().trace;
  const figures: [string, Quantity, string][] = [
    ['cost', cost, "At the provider's list prices, sub-agents included"],
    [callsWords(threads), countAmong(input, calls), 'Requests to a model, sub-agents included'],
    ['tokens in', input, `Summed over all calls; ${basis}`],
    ['tokens out', output, `Summed over all calls; ${basis}`],
    ['from cache', hitRate, 'Tokens read from cache over all input'],
    ['peak window', asCompleteAs(input, peakTokens), `The largest call; ${basis}`],
  ];
  return (
    <dl class="totals">
      {figures.map(([name, value, meaning]) => (
        <div key={name} title={meaning}>
          <dt class="muted">{name}</dt>
          <dd>{formatQuantity(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
