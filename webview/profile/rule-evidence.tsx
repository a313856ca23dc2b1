import type { JSX } from 'preact';
import { fileNameOf } from '../../src/core/basics/file-name';
import type { RuleEvidence as Evidence, RuleLevel } from '../../src/core/views/profile';
import type { FileRule } from '../../src/core/views/profile-view';
import {
  breachRateWords,
  RULES_CAVEAT,
  ruleLevelsOf,
  ruleVerdict,
} from '../../src/core/wording/profile-rules';
import { withCommas } from '../../src/core/wording/quantities';
import { Table, type Column } from '../parts/table';
import { Section } from '../parts/basics';
import { ItemLink } from './item-link';

const MOST_RULES = 8;

const RULE_COLUMNS: Column<FileRule>[] = [
  { name: 'Rule', class: 'name', cell: ({ subject }) => <ItemLink subject={subject} text={subject.quote} /> },
  { name: 'File', class: 'figure muted', cell: ({ path }) => fileNameOf(path) },
  { name: 'Runs that broke it', class: 'figure', cell: ({ brokenRuns }) => brokenRuns },
  { name: 'Kept it', class: 'figure', cell: ({ keptRuns }) => keptRuns },
];

const LEVEL_COLUMNS: Column<RuleLevel & { label: string }>[] = [
  { name: 'Where the rule stood', class: 'name', cell: ({ label }) => label },
  { name: 'Runs', class: 'figure', cell: ({ runs }) => runs },
  { name: 'Checks', class: 'figure', cell: ({ checks }) => withCommas(checks) },
  { name: 'Broken', class: 'figure', cell: ({ breaches }) => withCommas(breaches) },
  { name: 'Rate', class: 'figure muted', cell: breachRateWords },
];

export function RuleEvidence({ evidence, rules }: { evidence: Evidence; rules: FileRule[] }): JSX.Element {
  const broken = rules.filter(({ brokenRuns }) => brokenRuns > 0).slice(0, MOST_RULES);
  return (
    <Section title="Rules">
      <div class="prose">
        <p>{ruleVerdict(evidence)}</p>
        {broken.length > 0 && (
          <Table label="Broken rules of instruction files" columns={RULE_COLUMNS} items={broken} />
        )}
        {evidence.checks > 0 && (
          <Table
            label="Breaches by where the rule stood"
            columns={LEVEL_COLUMNS}
            items={ruleLevelsOf(evidence)}
          />
        )}
      </div>
      <p class="muted footnote">{RULES_CAVEAT}</p>
    </Section>
  );
}
