import { UNUSED_TOOLS, type Policy } from '../../views/replay';
import { sum } from '../../basics/sums';
import type { Vocabulary } from '../../model/tokens';
import { traitsOf } from '../../providers/models';
import type { Carried, ThreadFacts } from '../facts';
import type { Sizing } from './replayed-window';

/** What a replay needs to know of the whole run, beside the policy. */
export interface Plan {
  policy: Policy;
  /** No call of the run read from the cache or wrote to it. */
  isCachingOff: boolean;
  calledTools: Set<string>;
  /** By block id: the share of a log that a filter for failures leaves. */
  logShares: Map<number, number>;
  /** After each compaction and clearing, in place of the usual. */
  readAgainTokens?: number;
}

export function matchesTool(pattern: string, toolName: string): boolean {
  return pattern.endsWith('*') ? toolName.startsWith(pattern.slice(0, -1)) : toolName === pattern;
}

export function isListed(
  patterns: string[] | undefined,
  toolName: string,
  calledTools?: Set<string>,
): boolean {
  return (patterns ?? []).some((pattern) =>
    pattern === UNUSED_TOOLS && calledTools ? !calledTools.has(toolName) : matchesTool(pattern, toolName),
  );
}

export function sizingOf(thread: ThreadFacts, plan: Plan): Sizing {
  const { model, stablePrefix = false } = plan.policy;
  const factors = new Map<Vocabulary, number>();
  return {
    isFrontStable: stablePrefix,
    tokensOf: (carried) => tokensUnder(plan, carried),
    factorAt({ call }) {
      if (model === undefined) return 1;
      const { vocabulary } = traitsOf(call.model);
      const factor =
        factors.get(vocabulary) ?? vocabularyRatio(thread, vocabulary, traitsOf(model).vocabulary);
      factors.set(vocabulary, factor);
      return factor;
    },
  };
}

/** A definition that joined the history was already loaded on demand. */
export function isDeferred({ policy, calledTools }: Plan, { block, slots }: Carried): boolean {
  return slots[0]?.isPreamble === true && isListed(policy.deferTools, block.toolName ?? '', calledTools);
}

function tokensUnder(plan: Plan, carried: Carried): number {
  const { policy, calledTools, logShares } = plan;
  const { block, tokens } = carried;
  const { kind, toolName = '' } = block;
  if (kind === 'toolDefinition')
    return isListed(policy.dropTools, toolName, calledTools) || isDeferred(plan, carried) ? 0 : tokens;
  if (kind !== 'toolResult') return tokens;
  let size = tokens * (logShares.get(block.id) ?? 1);
  for (const cap of policy.caps ?? []) if (matchesTool(cap.tool, toolName)) size = Math.min(size, cap.tokens);
  return size;
}

/** Measured on the thread's own text. */
function vocabularyRatio({ carried }: ThreadFacts, from: Vocabulary, to: Vocabulary): number {
  const tokensIn = (vocabulary: Vocabulary): number =>
    sum(carried.map(({ block }) => block.size[vocabulary]));
  return tokensIn(to) / tokensIn(from) || 1;
}
