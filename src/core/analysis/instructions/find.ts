import type { Block } from '../../model/block';
import { preview } from '../../wording/quantities';
import type { Carried, Instruction } from '../facts';
import { constraintsIn, emphaticRulesIn, findRestatement, shareOfTerms, termsOf } from './statements';

/** A shorter prompt, such as "yes, go on", continues the task before it. */
const LEAST_TASK_TERMS = 5;
const TASK_QUOTE_CHARS = 400;
const MOST_TASK_TERMS = 12;
const LEAST_SHARE_FOR_TASK = 0.5;
/** Bounds the search for repeats in a window that holds thousands of rules. */
const MOST_OPEN_CONSTRAINTS = 200;

/** The task statements and constraints of a thread, each with the later places that repeat it. */
export function findInstructions(carried: Carried[]): Instruction[] {
  const instructions: Instruction[] = [];
  let open: Instruction[] = [];
  let task: Instruction | undefined;
  for (const item of carried) {
    const { text } = item.block;
    if (!text || !canInstruct(item.block)) continue;
    // Most prose is a reply, which can only repeat a rule.
    if (open.length === 0 && item.block.kind === 'text' && item.block.layer === 'assistant') continue;
    const callIndex = item.slots[0]?.firstCall ?? 0;
    const lowerCaseText = text.toLowerCase();
    open = open.filter((constraint) => lastCallOf(constraint) >= callIndex - 1).slice(-MOST_OPEN_CONSTRAINTS);
    const repeated = open.filter((constraint) => noteRepeat(constraint, item, lowerCaseText));
    if (task && repeatsTask(task, item.block, lowerCaseText)) task.mentions.push({ carried: item, share: 0 });
    const constraints = constraintsOf(item, text).filter(
      (fresh) => !repeated.some((known) => isSame(known, fresh)),
    );
    const nextTask = taskOf(item, text, task === undefined);
    if (nextTask && task) task.supersededAtCall = callIndex;
    task = nextTask ?? task;
    open.push(...constraints);
    instructions.push(...(nextTask ? [nextTask] : []), ...constraints);
  }
  return instructions;
}

function canInstruct({ kind, layer }: Block): boolean {
  if (kind === 'prompt' || kind === 'plan') return true;
  return kind === 'text' && (layer === 'assistant' || layer === 'summary' || layer === 'memory');
}

/** The last call whose window holds the instruction or a repeat of it. */
export function lastCallOf({ mentions }: Instruction): number {
  return mentions.at(-1)?.carried.slots.at(-1)?.lastCall ?? 0;
}

function noteRepeat(constraint: Instruction, carried: Carried, lowerCaseText: string): boolean {
  const charOffset = findRestatement(constraint.terms, lowerCaseText);
  if (charOffset >= 0) constraint.mentions.push({ carried, share: charOffset / lowerCaseText.length });
  return charOffset >= 0;
}

/** Any reply names the task's words in passing, so only a plan or a summary counts. */
function repeatsTask(task: Instruction, { kind, layer }: Block, lowerCaseText: string): boolean {
  return (
    (kind === 'plan' || layer === 'summary') &&
    shareOfTerms(task.terms, lowerCaseText) >= LEAST_SHARE_FOR_TASK
  );
}

function isSame(known: Instruction, fresh: Instruction): boolean {
  return (
    findRestatement(known.terms, fresh.quote.toLowerCase()) >= 0 &&
    findRestatement(fresh.terms, known.quote.toLowerCase()) >= 0
  );
}

function constraintsOf(carried: Carried, text: string): Instruction[] {
  const { kind, layer, path } = carried.block;
  const isInstructionFile = layer === 'memory' && path !== undefined;
  const sentences = kind === 'prompt' ? constraintsIn(text) : isInstructionFile ? emphaticRulesIn(text) : [];
  return sentences.slice(0, MOST_OPEN_CONSTRAINTS).map((sentence) => ({
    kind: 'constraint',
    quote: sentence.text,
    terms: termsOf(sentence.text),
    mentions: [{ carried, share: sentence.charOffset / text.length }],
    supersededAtCall: Infinity,
  }));
}

function taskOf(carried: Carried, text: string, isFirst: boolean): Instruction | undefined {
  if (carried.block.kind !== 'prompt') return undefined;
  const quote = carried.block.body ? carried.block.label : preview(text, TASK_QUOTE_CHARS);
  const terms = termsOf(quote).slice(0, MOST_TASK_TERMS);
  if (terms.length < (isFirst ? 1 : LEAST_TASK_TERMS)) return undefined;
  return { kind: 'task', quote, terms, mentions: [{ carried, share: 0 }], supersededAtCall: Infinity };
}
