import { checksumOf } from '../../basics/checksum';
import { remember } from '../../basics/remember';
import type { FileRule } from '../../views/profile-view';
import type { Analysis, CallFacts } from '../facts';
import { comparable } from '../instructions/reader';
import { findRules } from '../instructions/text/finder';
import { runInstructionsOf } from '../instructions/verdicts';

// What became of the rules of instruction files. A summary knows a rule only by a checksum of its words, which the
// file itself gives again.

/** The call is that of the first breach, or with none the first for which the rule held. */
export type RuleOutcome = [key: number, breaches: number, thread: number, call: number];

const keyOf = (quote: string): number => checksumOf(comparable(quote));

/** Of the rules that can be checked. */
export function ruleOutcomesOf(analysis: Analysis, isCounted: (call: CallFacts) => boolean): RuleOutcome[] {
  return runInstructionsOf(analysis).flatMap(({ instruction, thread, verdict, breaches }): RuleOutcome[] => {
    if (instruction.origin !== 'file' || verdict === 'unchecked') return [];
    const own = breaches.flatMap(({ breach }) => {
      const call = analysis.threads[breach.threadIndex]?.calls[breach.callIndex];
      return call && isCounted(call) ? breach : [];
    });
    const key = keyOf(instruction.quote);
    if (own[0]) return [[key, own.length, own[0].threadIndex, own[0].callIndex]];
    const first = thread.calls.find((call) => call.index >= instruction.givenAtCall && isCounted(call));
    return first && instruction.meaning.isWhollyChecked ? [[key, 0, thread.index, first.index]] : [];
  });
}

/** Takes the outcomes of each run, and gives the rules of the files' present texts that have any. */
export function fileRulesOf(runs: RuleOutcome[][], files: { path: string; text: string }[]): FileRule[] {
  const counts = new Map<number, Pick<FileRule, 'keptRuns' | 'brokenRuns'>>();
  for (const outcomes of runs) {
    const broken = new Set(outcomes.flatMap(([key, breaches]) => (breaches > 0 ? key : [])));
    for (const key of new Set(outcomes.map(([own]) => own)))
      remember(counts, key, () => ({ keptRuns: 0, brokenRuns: 0 }))[
        broken.has(key) ? 'brokenRuns' : 'keptRuns'
      ]++;
  }
  if (counts.size === 0) return [];
  const rules = files.flatMap(({ path, text }) =>
    findRules(text, 'document').flatMap(({ quote, charOffset }) => {
      const key = keyOf(quote);
      const own = counts.get(key);
      return own ? { path, lineText: lineAt(text, charOffset), subject: { rule: key, quote }, ...own } : [];
    }),
  );
  return rules.sort((a, b) => b.brokenRuns - a.brokenRuns);
}

function lineAt(text: string, charOffset: number): string {
  const end = text.indexOf('\n', charOffset);
  return text.slice(text.lastIndexOf('\n', charOffset) + 1, end < 0 ? undefined : end).trim();
}
