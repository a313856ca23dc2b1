// Measures what comes back into the window after real compactions, for analysis/replay/reading-again.ts.
// Usage: npx tsx scripts/compaction-cost.ts <trace...>
import { activitiesOf, type Activity } from '../src/core/analysis/activity/actions';
import { readsAfterCompaction } from '../src/core/analysis/activity/file-reads';
import type { CallFacts } from '../src/core/analysis/facts';
import { endOf } from '../src/core/analysis/sizing/lane';
import { unrecordedTokens } from '../src/core/analysis/window';
import { medianOf, sum } from '../src/core/basics/sums';
import { DEFAULT_SETTINGS } from '../src/core/model/settings';
import { DEFAULT_CLEARING, DEFAULT_SUMMARY_TOKENS } from '../src/core/views/replay';
import { OpenTrace } from '../src/engine/read/open-trace';

interface Sample {
  file: string;
  beforeTokens: number;
  /** Above what a replay leaves: the system prompt, the tools and a summary. */
  backTokens: number;
  calls: number;
}

function samplesOf(file: string, activity: Activity): Sample[] {
  const { calls } = activity.thread;
  const reads = readsAfterCompaction(activity);
  const frontOf = (call: CallFacts): number => endOf(call.preamble) + unrecordedTokens(call);
  return calls.flatMap((after) => {
    const before = calls[after.index - 1];
    // No replay that we offer compacts a smaller window.
    if (!after.isAfterCompaction || !before || before.inputTokens < DEFAULT_CLEARING.triggerTokens) return [];
    const own = reads.filter(({ compactedAt }) => compactedAt === after.index).map(({ action }) => action);
    const keptTokens = after.inputTokens - Math.min(frontOf(before), frontOf(after)) - DEFAULT_SUMMARY_TOKENS;
    return {
      file,
      beforeTokens: before.inputTokens,
      backTokens: Math.round(Math.max(0, keptTokens) + sum(own.map(({ result }) => result.tokens))),
      calls: new Set(own.map(({ callIndex }) => callIndex)).size,
    };
  });
}

async function main(files: string[]): Promise<void> {
  const samples: Sample[] = [];
  for (const file of files) {
    const { analysis } = await new OpenTrace(file).profile(DEFAULT_SETTINGS);
    samples.push(...activitiesOf(analysis).flatMap((activity) => samplesOf(file, activity)));
  }
  // Each compaction is judged by a fit to the other runs alone.
  const rows = samples.map(({ file, ...sample }) => {
    const others = samples.filter((other) => other.file !== file).map(({ backTokens }) => backTokens);
    const isInRange = sample.backTokens >= Math.min(...others) && sample.backTokens <= Math.max(...others);
    return { ...sample, errorTokens: Math.abs(medianOf(others) - sample.backTokens), isInRange };
  });
  console.table(rows);
  console.log('runs', new Set(samples.map(({ file }) => file)).size);
  for (const key of ['backTokens', 'calls', 'errorTokens'] as const)
    console.log('median', key, medianOf(rows.map((row) => row[key])));
}

void main(process.argv.slice(2));
