import { groupBy } from '../../basics/group';
import { remember } from '../../basics/remember';
import type { Block } from '../../model/block';
import type { Outcome } from '../../model/tool-fact';
import type { Verdict, Whereabouts } from '../../views/instructions';
import { derived } from '../derived';
import type { Analysis, Breach, CallFacts, Delegation, Instruction, ThreadFacts } from '../facts';
import { hasReadableSummary } from './compaction-loss';
import { Conduct } from './conduct';
import { isSpoken } from './instruction';
import { Journal } from './journal';
import { leftAtCall, placesOf } from './positions';

// What became of each instruction over the whole run, its sub-agents included.

export interface RunInstruction {
  /** As the first thread that has it holds it. */
  instruction: Instruction;
  thread: ThreadFacts;
  verdict: Verdict;
  /** Each with the rule as the acting thread holds it, or its parent's where it was not passed on. */
  breaches: { breach: Breach; rule: Instruction; owner: ThreadFacts }[];
}

/** A guess: a result is recorded soon after its call, though many calls may be sent together. */
const MOST_BLOCKS_TO_RESULT = 500;

/** In the order of the threads. A rule that several threads load is one entry. */
export function runInstructionsOf(analysis: Analysis): RunInstruction[] {
  return derived(analysis, judgeRun).list;
}

export function runInstructionOf(analysis: Analysis, instruction: Instruction): RunInstruction {
  return derived(analysis, judgeRun).byInstruction.get(instruction) as RunInstruction;
}

function judgeRun({ threads }: Analysis): {
  list: RunInstruction[];
  byInstruction: Map<Instruction, RunInstruction>;
} {
  const byKey = new Map<string, RunInstruction>();
  const byInstruction = new Map<Instruction, RunInstruction>();
  const note = (entry: RunInstruction, found: RunInstruction['breaches'], isInDoubt: boolean): void => {
    for (const each of found) entry.breaches.push(each);
    if (entry.breaches.length > 0) entry.verdict = 'broken';
    else if (isInDoubt) entry.verdict = 'unchecked';
  };
  for (const thread of threads)
    for (const rule of thread.instructions) {
      const verdict = rule.meaning.isWhollyChecked ? 'kept' : 'unchecked';
      const entry = remember(byKey, keyOf(rule), (): RunInstruction => ({
        instruction: rule,
        thread,
        verdict,
        breaches: [],
      }));
      byInstruction.set(rule, entry);
      note(
        entry,
        rule.breaches.map((breach) => ({ breach, rule, owner: thread })),
        rule.isInDoubt,
      );
    }
  const bySpawner = groupBy(threads, ({ thread }) => thread.spawnedByToolCallId);
  for (const owner of threads)
    for (const [toolCallId, delegation] of owner.delegations)
      for (const child of bySpawner.get(toolCallId) ?? []) {
        const own = new Set(child.instructions.map((rule) => byInstruction.get(rule)));
        for (const { rule, breach } of breachesBy(
          child,
          delegation,
          (rule) => !own.has(byInstruction.get(rule)),
        ))
          note(byInstruction.get(rule) as RunInstruction, breach ? [{ breach, rule, owner }] : [], true);
      }
  return { list: [...byKey.values()], byInstruction };
}

function keyOf(instruction: Instruction): string {
  const { kind, quote, mentions } = instruction;
  return `${kind} ${isSpoken(instruction) ? mentions[0]?.carried.block.id : ''} ${quote}`;
}

/** A sub-agent works for the person too. An entry without a breach is an action that leaves a rule in doubt. */
function breachesBy(
  { calls, index: threadIndex }: ThreadFacts,
  { rules, sayings }: Delegation,
  isWanted: (rule: Instruction) => boolean,
): { rule: Instruction; breach: Breach | undefined }[] {
  const conduct = new Conduct(new Journal());
  conduct.standing = sayings;
  // A skill and a brief tell one agent how to do its own part.
  for (const rule of rules.flat())
    if (['message', 'tracked', 'file'].includes(rule.origin) && isWanted(rule)) conduct.referee.watch(rule);
  if (conduct.referee.isIdle) return [];
  return calls.flatMap(({ call, index: callIndex }) =>
    call.reply.flatMap((block) =>
      (block.tool ? conduct.judge(block, block.tool) : [])
        .filter(({ verdict }) => verdict !== 'allowed')
        .map(({ rule, verdict, action }) => ({
          rule,
          breach: verdict === 'broken' ? { block, action, threadIndex, callIndex } : undefined,
        })),
    ),
  );
}

export function whereaboutsAt({ breach, rule, owner }: RunInstruction['breaches'][number]): Whereabouts {
  if (rule.mentions.length === 0) return { place: 'unrecorded', tokensFromEnd: null };
  if (owner.index !== breach.threadIndex) return { place: 'notPassedOn', tokensFromEnd: null };
  const call = owner.calls[breach.callIndex] as CallFacts;
  const nearest = placesOf(rule, call).at(-1);
  if (nearest) return { place: 'window', tokensFromEnd: Math.max(0, call.inputTokens - nearest.tokenOffset) };
  const after = owner.calls[leftAtCall(rule, call.index)];
  const place = !after?.isAfterCompaction ? 'left' : hasReadableSummary(after) ? 'compacted' : 'unreadable';
  return { place, tokensFromEnd: null };
}

/** Null where the trace records no result. */
export function outcomeOf({ trace }: Analysis, { id, toolCallId }: Block): Outcome | null {
  const later = trace.blocks.slice(id + 1, id + MOST_BLOCKS_TO_RESULT);
  return (
    later.find((block) => block.kind === 'toolResult' && block.toolCallId === toolCallId)?.outcome ?? null
  );
}
