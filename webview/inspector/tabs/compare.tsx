import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import {
  compareRuns,
  comparisonNote,
  makersOf,
  formatChange,
  type ComparedRow,
} from '../../../src/core/wording/comparison';
import { fileNameOf } from '../../../src/core/basics/file-name';
import type { RunSummary } from '../../../src/core/views/summary';
import { messageOf } from '../../../src/protocol/rpc';
import { Button, Spinner } from '../../controls';
import { useHost, useQuery, useSend, useTrace, type Answer } from '../../host';
import { Swatch } from '../../parts/basics';
import { LinkButton } from '../../parts/links';
import { RunChoice } from '../../parts/run-link';
import { Table, type Column } from '../../parts/table';
import { formatQuantity } from '../../../src/core/wording/quantities';
import { Gaps } from '../../parts/gaps';

export function Compare(): JSX.Element {
  const send = useSend();
  const { comparedFile } = useTrace();
  const own = useQuery('summary', {}).value;
  const { value: other, error } = useOtherRun();
  const choose = (): void => send('act', { action: 'compare' });
  if (own && other) return <Comparison own={own} other={other} choose={choose} />;
  if (comparedFile && !error) return <Spinner />;
  return (
    <div class="prose invitation">
      <p role={error ? 'alert' : undefined}>
        {error ?? 'Put another run beside this one: by layer, tool, cache and cost.'}
      </p>
      <Button isPrimary onClick={choose}>
        Choose a Run…
      </Button>
    </div>
  );
}

function useOtherRun(): Answer<RunSummary> {
  const host = useHost();
  const { comparedFile, comparedRun } = useTrace();
  const key = `${comparedRun} ${comparedFile}`;
  const [answer, setAnswer] = useState<Answer<RunSummary> & { key?: string }>({});
  useEffect(() => {
    if (comparedFile === undefined) return undefined;
    let isWanted = true;
    const settle = (next: Answer<RunSummary>): void => {
      if (isWanted) setAnswer({ ...next, key });
    };
    host.request('comparedRun', {}).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
    return () => void (isWanted = false);
  }, [key]);
  return answer.key === key ? answer : {};
}

function Comparison({
  own,
  other,
  choose,
}: {
  own: RunSummary;
  other: RunSummary;
  choose: () => void;
}): JSX.Element {
  const { trace, comparedFile = '' } = useTrace();
  return (
    <>
      <p class="label">
        <strong>A</strong> {own.title} <span class="muted">{fileNameOf(trace.file)}</span>
      </p>
      <p class="makers muted">{makersOf(own)}</p>
      <p class="title-line">
        <span class="label fitting">
          <strong>B</strong> {other.title} <span class="muted">{fileNameOf(comparedFile)}</span>
        </span>
        {other.runs && (
          <RunChoice shown={other.runs.shown} count={other.runs.titles.length} action="chooseComparedRun" />
        )}
        <LinkButton onClick={choose}>Change…</LinkButton>
      </p>
      <p class="makers muted">{makersOf(other)}</p>
      <Gaps gaps={other.totals.gaps} />
      <div class="tiles">
        {compareRuns(own, other).map(({ title, rows }) => (
          <Table key={title} label={title} items={rows} columns={columnsFor(title)} />
        ))}
      </div>
      <p class="muted footnote">{comparisonNote(own, other)}</p>
    </>
  );
}

function columnsFor(title: string): Column<ComparedRow>[] {
  return [
    {
      name: title,
      class: 'name',
      cell: ({ name, layer }) => (
        <>
          {layer && <Swatch layer={layer} />} {name}
        </>
      ),
    },
    { name: 'A', class: 'figure', cell: ({ a }) => formatQuantity(a) },
    { name: 'B', class: 'figure', cell: ({ b }) => formatQuantity(b) },
    { name: 'A to B', class: 'figure muted', cell: formatChange },
  ];
}
