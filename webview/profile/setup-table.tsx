import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { setupKeyOf } from '../../src/core/model/setup';
import type { SetupRow } from '../../src/core/views/profile';
import {
  NO_SETUP_WORDS,
  SETUP_CAVEAT,
  SETUP_NOUNS,
  setupCostWords,
  setupGroupsOf,
  type SetupGroup,
} from '../../src/core/wording/profile';
import { plural } from '../../src/core/wording/quantities';
import { Table, type Column } from '../parts/table';
import { Section } from '../parts/basics';
import { LinkButton } from '../parts/links';
import { usePage } from './host';
import { ItemLink } from './item-link';

const FIRST_ROWS = 10;

export function SetupTable({ rows }: { rows: SetupRow[] }): JSX.Element {
  const { measure } = usePage();
  return (
    <Section title="Set-up against use">
      {setupGroupsOf(rows, measure).map((group) => (
        <Group key={group.kind} group={group} />
      ))}
      <p class="muted footnote">{rows.length === 0 ? NO_SETUP_WORDS : SETUP_CAVEAT}</p>
    </Section>
  );
}

function Group({ group }: { group: SetupGroup }): JSX.Element {
  const { measure, subject } = usePage();
  const [showsAll, setShowsAll] = useState(false);
  const selectedKey = subject && 'setup' in subject ? setupKeyOf(subject.setup) : undefined;
  const isCurrent = (row: SetupRow): boolean => setupKeyOf(row) === selectedKey;
  const items = group.rows.filter((row, index) => showsAll || index < FIRST_ROWS || isCurrent(row));
  const title = plural(group.rows.length, SETUP_NOUNS[group.kind]);
  const columns: Column<SetupRow>[] = [
    {
      name: 'Name',
      class: 'name',
      cell: ({ kind, name }) => <ItemLink subject={{ setup: { kind, name } }} text={name} />,
    },
    { name: 'Runs that loaded it', class: 'figure', cell: ({ loadedRuns }) => loadedRuns },
    {
      name: 'Used it',
      class: 'figure',
      cell: ({ usedRuns }) => usedRuns ?? <span class="muted">not seen</span>,
    },
    {
      name: measure === 'tokens' ? 'Tokens' : 'Cost',
      class: 'figure',
      cell: (row) => setupCostWords(row, measure),
    },
  ];
  return (
    <details class="setup-group" open={items.some(isCurrent) || undefined}>
      <summary>
        <span class="setup-line">
          <strong>{title}</strong>
          <span class="label muted">{group.useWords}</span>
          <span class="figure">{setupCostWords(group, measure)}</span>
        </span>
      </summary>
      <Table label={title} columns={columns} items={items} isCurrent={isCurrent} />
      {items.length < group.rows.length && (
        <LinkButton onClick={() => setShowsAll(true)}>Show all {group.rows.length}</LinkButton>
      )}
    </details>
  );
}
