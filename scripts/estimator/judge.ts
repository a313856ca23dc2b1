// Usage: npx tsx scripts/estimator/judge.ts <scratch>
// Prints the text tables of docs/accuracy.md, from the texts under <scratch>/judge, which no fit has seen.
import { sameInAll, type TokenCounts } from '../../src/core/model/tokens';
import { measureText } from '../../src/core/tokens/estimate';
import { loadPeers, loadReference, VOCABULARIES } from './counters';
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

printHead('Counter');
printRow('Context Profiler', samples, measureText);
for (const [name, count] of Object.entries(loadPeers(scratch)))
  printRow(name, samples, (text) => sameInAll(count(text)));
printHead('Kind of text');
for (const kind of new Set(samples.map((sample) => sample.kind))) {
  printRow(
    kind,
    samples.filter((sample) => sample.kind === kind),
    measureText,
  );
}

function printHead(title: string): void {
  console.log(`\n| ${title} | Texts | Old Claude | New Claude | o200k |\n| --- | --: | --: | --: | --: |`);
}

/** Each cell is the median and the 95th percentile of the absolute error, in percent. */
function printRow(title: string, group: Sample[], count: (text: string) => TokenCounts): void {
  const counts = group.map(({ text }) => count(text));
  const cells = VOCABULARIES.map((name, at) => {
    const errors = group.map(({ truth }, index) => Math.abs(counts[index]![name] / truth[at]! - 1) * 100);
    errors.sort((a, b) => a - b);
    return [0.5, 0.95]
      .map((share) => errors[Math.floor((errors.length - 1) * share)]!.toFixed(2))
      .join(' / ');
  });
  console.log(`| ${[title, group.length, ...cells].join(' | ')} |`);
}
