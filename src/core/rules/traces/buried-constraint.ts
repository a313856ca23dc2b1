import type { CallFacts, ThreadFacts } from '../../analysis/facts';
import { isSpoken, restatementOf } from '../../analysis/instructions/instruction';
import {
  byWeight,
  isWorthPinning,
  lastBurial,
  sankAtCall,
  type Burial,
} from '../../analysis/instructions/positions';
import { aboutTokens, formatTokens, quote } from '../../wording/quantities';
import type { PositionSettings } from '../../model/settings';
import type { Rule, RuleFinding } from './rule';

/** A guess at how many a reader acts on. The Rules tab has all of them. */
const MOST_FINDINGS = 3;
/** A guess. Each try may walk all calls, so this keeps a run of thousands of rules linear. */
const MOST_TRIED = 1000;

export const buriedConstraint: Rule = {
  id: 'buried-constraint',
  name: 'Instruction in the middle',
  check({ threads, settings: { position } }) {
    // Nobody can write to a sub-agent, so there is nothing to do about its window.
    return threads
      .filter(({ thread }) => thread.parentId === null)
      .flatMap((thread) => checkThread(thread, position));
  },
};

function checkThread(thread: ThreadFacts, settings: PositionSettings): RuleFinding[] {
  const findings: RuleFinding[] = [];
  const inForce = thread.instructions.filter((each) => each.endedAtCall === Infinity && isWorthPinning(each));
  for (const instruction of byWeight(inForce).slice(0, MOST_TRIED)) {
    // A task's quote would repeat the rule that the same message gives.
    const origin = instruction.mentions[0]?.carried.block.source;
    if (instruction.kind === 'task' && findings.some(({ line }) => line === origin?.line)) continue;
    const last = lastBurial(instruction, thread, settings);
    if (last && findings.push(describe(last.burial, last.call, thread, settings)) === MOST_FINDINGS) break;
  }
  return findings;
}

function describe(
  { instruction, mention, tokensFromEnd }: Burial,
  call: CallFacts,
  thread: ThreadFacts,
  settings: PositionSettings,
): RuleFinding {
  const { block } = instruction.mentions[0]?.carried ?? mention.carried;
  const isTask = instruction.kind === 'task';
  const distance = `${aboutTokens(tokensFromEnd)} from the end`;
  const sankAt = sankAtCall(instruction, thread, call.index, settings);
  const isInLastWindow = call.index === thread.calls.length - 1;
  return {
    severity: isTask || !isSpoken(instruction) ? 'info' : 'warning',
    title: `${isTask ? 'Task' : 'Rule'} in the middle: ${quote(instruction.quote, 60)}`,
    message:
      `${quote(instruction.quote, 160)} ${isInLastWindow ? 'is' : 'was'} ${distance} of a ` +
      `${formatTokens(call.inputTokens, call.basis)} window at call ${call.index + 1}, and nothing later repeats it. ` +
      `It sank at call ${sankAt + 1}.`,
    remedy: 'If it still holds, say it again in your next message.',
    remedyKind: 'write',
    file: block.source.file,
    line: block.source.line,
    at: { thread: thread.index, call: call.index },
    blockIds: [mention.carried.block.id],
    restatement: restatementOf(instruction),
  };
}
