import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { CeilingReport, FillLevel, FillScale } from '../../../src/core/views/ceiling';
import { CEILING_CAVEAT, rateWords } from '../../../src/core/wording/ceiling';
import { plural } from '../../../src/core/wording/quantities';
import { messageOf } from '../../../src/protocol/rpc';
import { Spinner } from '../../controls';
import { useHost, useSavedState, type Answer } from '../../host';
import { Alert, percent, Toggle } from '../../parts/basics';
import { Table, type Column } from './table';

const SCALES: [FillScale, string][] = [
  ['share', 'Share of the window'],
  ['tokens', 'Tokens'],
];

export function CeilingTab(): JSX.Element {
  const host = useHost();
  const [{ value: report, error }, setAnswer] = useState<Answer<CeilingReport>>({});
  useEffect(() => {
    host.request('ceiling', {}).then(
      (value) => setAnswer({ value }),
      (failure: unknown) => setAnswer({ error: messageOf(failure) }),
    );
  }, [host]);
  if (error) return <Alert error={error} />;
  if (!report)
    return (
      <p class="toolbar">
        <Spinner /> Reading this workspace's runs…
      </p>
    );
  if (report.tokens.runs + report.skipped.length > 0) return <Counts report={report} />;
  return (
    <p class="prose">
      Too little data: no run with tool calls was found for this workspace. Work here with a coding agent, or
      add your own traces with the runFolders setting.
    </p>
  );
}

function Counts({ report }: { report: CeilingReport }): JSX.Element {
  const [scale, setScale] = useSavedState<FillScale>('fillScale', 'share');
  const { verdict, runs, levels } = report[scale];
  const unplacedRuns = report.tokens.runs - runs;
  return (
    <div class="prose">
      <p role="status">
        <strong>{verdict}</strong>
      </p>
      <p class="title-line">
        <Toggle label="Fill" value={scale} options={SCALES} onChange={setScale} />
        <span class="muted">
          {plural(runs, 'run')} of this workspace
          {unplacedRuns > 0 && `, and ${unplacedRuns} left out for a window of unknown size`}
        </span>
      </p>
      <Table label="Errors and loops by fill" columns={columnsFor(levels)} items={levels} />
      <p class="muted footnote">{CEILING_CAVEAT}</p>
      {report.skipped.map((reason) => (
        <p key={reason} class="muted small">
          Left out: {reason}
        </p>
      ))}
    </div>
  );
}

function columnsFor(levels: FillLevel[]): Column<FillLevel>[] {
  const rateOf = ({ errors, loops, toolCalls, hasEnoughData }: FillLevel): number =>
    hasEnoughData ? (errors + loops) / toolCalls : 0;
  const topRate = Math.max(...levels.map(rateOf)) || 1;
  const bar = (level: FillLevel): JSX.Element => (
    <span class="layer-bar" aria-hidden="true">
      <span style={{ width: percent(rateOf(level) / topRate), background: 'var(--warning)' }} />
    </span>
  );
  return [
    { name: 'Fill', class: 'figure', cell: ({ label }) => label },
    { name: 'Runs', class: 'figure', cell: ({ runs }) => runs },
    { name: 'Tool calls', class: 'figure', cell: ({ toolCalls }) => toolCalls },
    { name: 'Errors', class: 'figure', cell: (level) => rateWords(level.errors, level) },
    {
      name: 'Loops',
      class: 'figure',
      meaning: 'Calls that repeat an earlier one to the same result',
      cell: (level) => rateWords(level.loops, level),
    },
    {
      name: 'Rate',
      class: 'name muted',
      cell: (level) => (level.hasEnoughData ? bar(level) : 'too little data'),
    },
  ];
}
