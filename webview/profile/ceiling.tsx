import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { FillLevel, FillScale } from '../../src/core/views/ceiling';
import type { WorkspaceProfile } from '../../src/core/views/profile';
import { CEILING_CAVEAT, rateWords } from '../../src/core/wording/ceiling';
import { plural } from '../../src/core/wording/quantities';
import { Table, type Column } from '../parts/table';
import { percent, Section, Toggle } from '../parts/basics';

const SCALES: [FillScale, string][] = [
  ['share', 'Share of the window'],
  ['tokens', 'Tokens in the window'],
];

export function Ceiling({ ceilings }: { ceilings: WorkspaceProfile['ceiling'] }): JSX.Element {
  const [scale, setScale] = useState<FillScale>('share');
  const { verdict, runs, levels } = ceilings[scale];
  const unplacedRuns = ceilings.tokens.runs - runs;
  return (
    <Section title="Errors and loops by fill">
      <div class="prose">
        <p>{verdict}</p>
        <p class="toolbar">
          <Toggle label="Fill" value={scale} options={SCALES} onChange={setScale} />
          <span class="muted">
            {plural(runs, 'run')} with tool calls
            {unplacedRuns > 0 && `, and ${unplacedRuns} left out for a window of unknown size`}
          </span>
        </p>
      </div>
      {levels.length > 0 && (
        <Table label="Errors and loops by fill" columns={columnsFor(levels)} items={levels} />
      )}
      <p class="muted footnote">{CEILING_CAVEAT}</p>
    </Section>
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
