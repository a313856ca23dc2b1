// Usage: npx tsx scripts/estimator/bills.ts <corpus>
// Prints the request and transcript tables of docs/accuracy.md, which hold estimates against real bills.
import { basename, join } from 'node:path';
import { analyze } from '../../src/core/analysis/analyze';
import type { CallFacts } from '../../src/core/analysis/facts';
import { groupBy } from '../../src/core/basics/group';
import { TraceBuilder } from '../../src/core/formats/reader/builder';
import { Exchanges } from '../../src/core/formats/logs/exchanges';
import { requestLog } from '../../src/core/formats/logs/request-log';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { errorCell, printHead, printRow } from './errors';
import { listFiles, readValues, useOf } from './recordings';
import { filesUnder } from './texts';

const LEAST_TOKENS = 500;
/** The framing was fitted to the requests of these repositories. */
const FITTED_REQUESTS = /\+(rig|mirascope|braintrust-sdk-javascript|pydantic-ai)\.jsonl$/;

interface Row {
  api: string;
  model: string;
  request: unknown;
  input_tokens: number;
  /** A flagged row holds media, an output schema or thinking, or was edited or repeated. */
  flags: string[];
}

interface Result {
  group: string;
  isFitted: boolean;
  pair: [estimate: number, truth: number];
}

const corpus = process.argv[2];
if (!corpus) throw new Error('Name the folder that holds the recordings.');

void printTables(corpus);

async function printTables(folder: string): Promise<void> {
  printTable('API', await requestResults(folder), [0.5, 0.95]);
  printTable('Agent', await growthResults(folder), [0.5, 0.8]);
}

function printTable(title: string, results: Result[], shares: number[]): void {
  printHead(title, 'Fitted', 'Error', 'Others', 'Error', 'Error of all');
  const cell = (some: Result[]): string =>
    errorCell(
      some.map(({ pair }) => pair),
      shares,
    );
  for (const [name, group] of groupBy(results, (result) => result.group)) {
    const parts = [true, false].map((side) => group.filter(({ isFitted }) => isFitted === side));
    printRow(name, ...parts.flatMap((part) => [part.length, cell(part)]), cell(group));
  }
}

async function requestResults(folder: string): Promise<Result[]> {
  const results: Result[] = [];
  for (const file of filesUnder(join(folder, 'requests')).filter((name) => name.endsWith('.jsonl'))) {
    for (const row of readValues(file) as Row[]) {
      if (row.input_tokens < LEAST_TOKENS || row.flags.length > 0) continue;
      results.push({
        group: row.api,
        isFitted: FITTED_REQUESTS.test(file),
        pair: [await estimateOf(row, file), row.input_tokens],
      });
    }
  }
  return results;
}

async function estimateOf({ request, model }: Row, file: string): Promise<number> {
  const builder = new TraceBuilder(file, requestLog);
  new Exchanges(builder).add({ request, model, source: { file, line: 1, byteOffset: 0, byteLength: 0 } });
  await builder.exactCounts.settle();
  return analyze(builder.trace, DEFAULT_SETTINGS).totals.inputTokens;
}

async function growthResults(folder: string): Promise<Result[]> {
  const results: Result[] = [];
  for (const [repository, file] of listFiles(folder)) {
    const group = /traces\/(claude-code|codex|pi)\//.exec(file)?.[1];
    if (!group || basename(file).startsWith('agent-')) continue;
    // Some recordings hold no call.
    const profile = await new OpenTrace(file).profile(DEFAULT_SETTINGS).catch(() => undefined);
    for (const pair of toolLoopSteps(profile?.analysis.threads[0]?.calls ?? []))
      results.push({ group, isFitted: useOf(repository) === 'fit', pair });
  }
  return results;
}

function toolLoopSteps(calls: CallFacts[]): Result['pair'][] {
  return calls.slice(1).flatMap((after, index): Result['pair'][] => {
    const before = calls[index]!;
    const billedTokens = after.inputTokens - before.inputTokens;
    const isInLoop = !after.call.events.some(({ kind }) => kind === 'prompt' || kind.endsWith('compaction'));
    const isScored = isInLoop && before.call.usage && after.call.usage && billedTokens >= LEAST_TOKENS;
    return isScored ? [[after.estimatedTokens - before.estimatedTokens, billedTokens]] : [];
  });
}
