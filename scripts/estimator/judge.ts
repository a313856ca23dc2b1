// Usage: npx tsx scripts/estimator/judge.ts <scratch>
// Prints the text tables of docs/accuracy.md, from the texts under <scratch>/judge, which no fit has seen.
import { groupBy } from '../../src/core/basics/group';
import { sameInAll, type TokenCounts } from '../../src/core/model/tokens';
import { measureText } from '../../src/core/tokens/estimate';
import { loadPeers, loadReference, VOCABULARIES } from './counters';
import { errorCell, printHead, printRow } from './errors';
import { readSources } from './texts';

const LEAST_CHARS = 1000;

interface Sample {
  kind: string;
  text: string;
  truth: number[];
}

const scratch = process.argv[2];
if (!scratch) throw new Error('Name the scratch folder that holds the texts.');

const reference = loadReference(scratch);
const samples = [...readSources(scratch, 'judge')].flatMap(({ kind, texts }) =>
  texts
    .filter((text) => text.length >= LEAST_CHARS)
    .map((text): Sample => ({ kind, text, truth: VOCABULARIES.map((name) => reference(text, name)) })),
);

const COLUMNS = ['Texts', 'Old Claude', 'New Claude', 'o200k'];
printHead('Counter', ...COLUMNS);
printErrors('Context Profiler', samples, measureText);
for (const [name, count] of Object.entries(loadPeers(scratch)))
  printErrors(name, samples, (text) => sameInAll(count(text)));
printHead('Kind of text', ...COLUMNS);
for (const [kind, group] of groupBy(samples, (sample) => sample.kind)) printErrors(kind, group, measureText);

function printErrors(title: string, group: Sample[], count: (text: string) => TokenCounts): void {
  const counts = group.map(({ text }) => count(text));
  const cells = VOCABULARIES.map((name, at) =>
    errorCell(
      group.map(({ truth }, index) => [counts[index]![name], truth[at]!]),
      [0.5, 0.95],
    ),
  );
  printRow(title, group.length, ...cells);
}
