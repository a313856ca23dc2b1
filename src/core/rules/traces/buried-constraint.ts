import type { CallFacts, ThreadFacts } from '../../analysis/facts';
import { lastBurial, restatementOf, sankAtCall, type Burial } from '../../analysis/instructions/positions';
import { aboutTokens, formatTokens, quote } from '../../wording/quantities';
import type { PositionSettings } from '../../model/settings';
import type { Rule, RuleFinding } from './rule';

/** The panel pins all of them on the window. The list names only the latest few. */
const MOST_FINDINGS = 3;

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
  for (const instruction of thread.instructions.toReversed()) {
    if (findings.length === MOST_FINDINGS) break;
    // An earlier task is presumably done.
    if (instruction.supersededAtCall !== Infinity) continue;
    // A task's quote would repeat the rule that the same message gives.
    const origin = instruction.mentions[0]?.carried.block.source;
    if (instruction.kind === 'task' && findings.some(({ line }) => line === origin?.line)) continue;
    const last = lastBurial(instruction, thread, settings);
    if (last) findings.push(describe(last.burial, last.call, thread, settings));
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
    severity: isTask || block.layer === 'memory' ? 'info' : 'warning',
    title: `${isTask ? 'Task' : 'Rule'} in the middle: ${quote(instruction.quote, 60)}`,
    message:
      `${quote(instruction.quote, 160)} ${isInLastWindow ? 'is' : 'was'} ${distance} of a ` +
      `${formatTokens(call.inputTokens, call.basis)} window at call ${call.index + 1}, and nothing later repeats it. ` +
      `It sank at call ${sankAt + 1}.`,
    remedy:
      'Say it again in your next message. The risk is a heuristic: some studies found that models use ' +
      'the middle of a long input less (Liu et al. 2024, on GPT-3.5 and Claude 1.3), and others found no effect.',
    remedyKind: 'write',
    file: block.source.file,
    line: block.source.line,
    at: { thread: thread.index, call: call.index },
    blockIds: [mention.carried.block.id],
    restatement: restatementOf(instruction),
  };
}
