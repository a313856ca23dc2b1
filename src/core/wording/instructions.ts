import type { Outcome } from '../model/tool-fact';
import type {
  BreachView,
  InstructionStanding,
  InstructionView,
  Verdict,
  Whereabouts,
} from '../views/instructions';
import { aboutTokens, plural } from './quantities';

/** Each view that shows a distance says this once. */
export const DISTANCE_CAVEAT =
  'A distance is a measured fact, and no cause. Liu et al. (2024) found that models of 2023 used the middle of a long input less, and later studies disagree.';

const DISTANCE_RULES = ['broken-rule', 'buried-constraint', 'buried-instruction'];

/** Empty where the view states no distance. */
export function caveatOf(findings: readonly { rule: string }[], hasPins = false): string {
  const statesDistance = hasPins || findings.some(({ rule }) => DISTANCE_RULES.includes(rule));
  return statesDistance ? DISTANCE_CAVEAT : '';
}

export const VERDICT_WORDS: Record<Verdict, string> = {
  broken: 'Broken',
  kept: 'Kept',
  unchecked: 'Unchecked',
};

export const VERDICT_MEANINGS =
  'Kept: no recorded action breaks it. Unchecked: the trace cannot show whether it was kept.';

const OUTCOME_WORDS: Record<Outcome, string> = {
  done: '',
  failed: 'The action failed.',
  refused: 'The action was refused.',
  cancelled: 'The action was cancelled.',
  noSuchTool: 'There was no such tool.',
};

const ABSENCE_WORDS: Record<Exclude<Whereabouts['place'], 'window'>, string> = {
  compacted: 'A compaction had dropped the rule.',
  unreadable: 'A compaction had replaced the rule with a summary that cannot be read.',
  left: 'The rule had left the window.',
  notPassedOn: "The rule was not in the sub-agent's own window.",
  unrecorded: 'The trace does not hold the text of the rule.',
};

/** How the action ended, and where the rule was then. */
export function breachWords({ outcome, whereabouts }: Pick<BreachView, 'outcome' | 'whereabouts'>): string {
  const where =
    whereabouts.place === 'window'
      ? `The rule was then ${aboutTokens(whereabouts.tokensFromEnd)} from the end.`
      : ABSENCE_WORDS[whereabouts.place];
  return `${outcome === null ? 'No result is recorded.' : OUTCOME_WORDS[outcome]} ${where}`.trim();
}

export function originWords({ kind, origin, sourceName }: InstructionView): string {
  if (kind === 'task') return origin === 'brief' ? "A sub-agent's brief" : 'The task';
  const sources = {
    message: 'Your rule',
    tracked: 'A text that you track',
    brief: "A rule in a sub-agent's brief",
    system: 'A rule in the system prompt',
    file: `A rule in ${sourceName}`,
    skill: `A rule in ${sourceName}`,
  };
  return sources[origin];
}

export function saidAgainWords({ saidAgainAtCalls: calls }: InstructionView): string {
  const last = calls.at(-1);
  if (last === undefined) return '';
  return calls.length === 1
    ? `You had to say it again before call ${last + 1}.`
    : `You had to say it again ${plural(calls.length, 'time')}, last before call ${last + 1}.`;
}

export function endWords({ ended, kind }: InstructionView): string {
  if (!ended) return '';
  const how = ended.isLifted ? 'Taken back' : kind === 'task' ? 'Left behind' : 'Ended with its request';
  return `${how} before call ${ended.atCall + 1}.`;
}

/** `when` starts the sentence on a distance, which holds for one call only. */
export function standingWords(standing: InstructionStanding, when: string): string {
  if (standing.place === 'unrecorded') return '';
  if ('tokensFromEnd' in standing)
    return `${when} it is ${aboutTokens(standing.tokensFromEnd)} from the end${standing.place === 'middle' ? ', in the middle' : ''}.`;
  const call = `call ${standing.leftAtCall + 1}`;
  if (standing.place === 'unknown')
    return standing.isByCompaction
      ? `The summary before ${call} cannot be read.`
      : `The file does not record whether ${call} still held it.`;
  return standing.isByCompaction
    ? `The summary before ${call} does not repeat it.`
    : `It left the window at ${call}.`;
}
