import { derived } from '../../analysis/derived';
import { firstCallOf } from '../../analysis/activity/actions';
import type { Analysis, CallFacts, Carried, ThreadFacts } from '../../analysis/facts';
import { hasReadableSummary } from '../../analysis/instructions/compaction-loss';
import { formatShare, formatTokens, quote } from '../../wording/quantities';
import type { RuleFinding } from './rule';

// How findings point at their blocks, and name them.

/** A guess at how many blocks are worth lighting up. */
const MOST_BLOCKS = 50;
/** A guess, which bounds the work on a run that compacts hundreds of times. */
const MOST_COMPACTIONS = 5;
const MOST_NAMES = 3;

/** Points at the first of the blocks, and lights up all of them. */
export function pointAt(
  thread: ThreadFacts,
  blocks: [Carried, ...Carried[]],
  call = firstCallOf(blocks[0]),
): Pick<RuleFinding, 'file' | 'line' | 'at' | 'blockIds'> {
  const { file, line } = blocks[0].block.source;
  const blockIds = blocks.slice(0, MOST_BLOCKS).map(({ block }) => block.id);
  return { file, line, at: { thread: thread.index, call }, blockIds };
}

export function pointAtCall(
  thread: number,
  { call, index }: CallFacts,
): Pick<RuleFinding, 'file' | 'line' | 'at'> {
  return { file: call.source.file, line: call.source.line, at: { thread, call: index } };
}

export function callName({ thread }: ThreadFacts, callIndex: number): string {
  return `call ${callIndex + 1}${thread.parentId === null ? '' : ` of ${quote(thread.title, 30)}`}`;
}

export function fillAt({ calls }: ThreadFacts, callIndex: number): string {
  const { inputTokens = 0, basis, windowTokens } = calls[callIndex] ?? {};
  const share = windowTokens ? ` (${formatShare(inputTokens / windowTokens)} full)` : '';
  return `${formatTokens(inputTokens, basis)} tokens${share}`;
}

export function someOf(names: string[]): string {
  const rest = names.length - MOST_NAMES;
  return `${names.slice(0, MOST_NAMES).join(', ')}${rest > 0 ? ` and ${rest} more` : ''}`;
}

export function lacksResults({ trace }: Analysis): string | undefined {
  return trace.blocks.some(({ kind }) => kind === 'toolResult')
    ? undefined
    : 'The trace holds no tool results.';
}

/** Three rules ask, and the answer "no" takes a pass over all blocks. */
function hasDefinitions({ trace }: Analysis): boolean {
  return trace.blocks.some(({ kind }) => kind === 'toolDefinition');
}

export function lacksDefinitions(analysis: Analysis): string | undefined {
  return derived(analysis, hasDefinitions) ? undefined : 'The trace does not record tool definitions.';
}

/** A guess. A shorter run had no chance to use what it was given. */
export const LEAST_CALLS_FOR_USE = 5;

export function lacksReadableSummary({ threads }: Analysis): string | undefined {
  const compacted = threads.flatMap(latestCompactions);
  return compacted.length === 0 || compacted.some(hasReadableSummary)
    ? undefined
    : 'The trace does not hold the text of its summaries.';
}

/** The first calls after a thread's latest compactions. What an early one dropped is long past mending. */
export function latestCompactions({ calls }: ThreadFacts): CallFacts[] {
  return calls.filter(({ isAfterCompaction }) => isAfterCompaction).slice(-MOST_COMPACTIONS);
}
