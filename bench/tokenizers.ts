// Usage: npx tsx bench/tokenizers.ts <scratch>
// Times the estimator beside other counters, on the held-out texts that scripts/estimator/gather.ts wrote.
import { randomBytes } from 'node:crypto';
import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { clearMergeCache } from 'gpt-tokenizer/encoding/o200k_base';
import { loadPeers } from '../scripts/estimator/counters';
import { readSources } from '../scripts/estimator/texts';
import type * as Estimate from '../src/core/tokens/estimate';

const ROUNDS = 5;

const scratch = process.argv[2];
if (!scratch) throw new Error('Name the scratch folder that holds the texts.');

const { measureText } = bundledEstimator(scratch);
const sources = [...readSources(scratch, 'judge')];
const textsOf = (kinds: RegExp): string[] =>
  sources.flatMap(({ kind, texts }) => (kinds.test(kind) ? texts.filter((text) => text.length >= 1000) : []));
const { 'characters / 4': _trivial, ...peers } = loadPeers(scratch);

console.log('| Texts | Counter | MB/s | Times as slow |\n| --- | --- | --: | --: |');
compare('All kinds', textsOf(/./));
compare('From agents', textsOf(/^(agent|tool|prompt)-/));

console.log('\n| Text | Time for 10 MB, over time for 1 MB |\n| --- | --: |');
scale('One character', (bytes) => 'a'.repeat(bytes));
scale('Base64', (bytes) => randomBytes(bytes * 0.75).toString('base64'));

/** As it ships. Run file by file, each call between its modules would go through a getter. */
function bundledEstimator(folder: string): typeof Estimate {
  const outfile = resolve(folder, 'bundle/estimate.mjs');
  buildSync({
    entryPoints: ['src/core/tokens/estimate.ts'],
    bundle: true,
    minify: true,
    format: 'esm',
    outfile,
  });
  cpSync('src/core/tokens/estimator.bin', resolve(folder, 'bundle/estimator.bin'));
  return createRequire(outfile)(outfile) as typeof Estimate;
}

function compare(title: string, texts: string[]): void {
  const bytes = texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  const ours = microseconds(texts, measureText);
  const times = Object.entries(peers).map(([name, count]) => [name, microseconds(texts, count)] as const);
  for (const [name, time] of [['Context Profiler', ours] as const, ...times])
    console.log(`| ${title} | ${name} | ${(bytes / time).toFixed(1)} | ${(time / ours).toFixed(1)} |`);
}

function scale(title: string, make: (bytes: number) => string): void {
  const ratio = microseconds([make(1e7)], measureText) / microseconds([make(1e6)], measureText);
  console.log(`| ${title} | ${ratio.toFixed(1)} |`);
}

/** The median processor time of a pass over the texts. */
function microseconds(texts: string[], count: (text: string) => unknown): number {
  const times = Array.from({ length: ROUNDS }, () => {
    // Otherwise later rounds would time its memory of the first. Ours holds too few pieces for that.
    clearMergeCache();
    const before = process.cpuUsage();
    for (const text of texts) count(text);
    const { user, system } = process.cpuUsage(before);
    return user + system;
  });
  return times.sort((a, b) => a - b)[ROUNDS >> 1]!;
}
