import { InputError } from '../../basics/input-error';
import { withCommas } from '../../wording/quantities';
import type { Document } from '../document';
import {
  charsIn,
  passagesIn,
  promptAt,
  slotsIn,
  type Passage,
  type Prompt,
  type PromptPart,
} from '../pieces';
import type { Workspace } from '../workspace';
import { fixedAtSetUp } from './combine';
import { Evaluator } from './evaluator';
import { moduleOf } from './module';
import { Resolver } from './resolver';
import { SYSTEM_KEY, type Sink } from './sinks';
import { spanOfNode, type Grammar } from './syntax';
import { unorderedSlot } from './unordered';

const USER_NAME = /user|human/i;
/** A guess, far above real files. Many prompts that share one long text would take quadratic time. */
const MOST_PIECES_IN_FILE = 100_000;

interface Candidate {
  prompt: Prompt;
  sink: Sink;
}

/** The prompts that a TypeScript, JavaScript or Python file builds, with what it imports. */
export function readSourceFile(workspace: Workspace, document: Document, grammar: Grammar): Prompt[] {
  const module = moduleOf(document, grammar);
  if (!module) throw new InputError('its syntax is too broken to be parsed within the time limit.');
  const resolver = new Resolver(workspace, grammar);
  const evaluator = new Evaluator(resolver);
  let pieceCount = 0;
  const candidates = module.sinks.flatMap((sink) => {
    const pieces = piecesOf(sink, resolver, evaluator);
    if ((pieceCount += pieces.length) > MOST_PIECES_IN_FILE)
      throw new InputError(`its prompts have over ${withCommas(MOST_PIECES_IN_FILE)} parts in all.`);
    return isPrompt(sink, pieces)
      ? { sink, prompt: promptAt(document.at(spanOfNode(sink.place)), sink.name, pieces) }
      : [];
  });
  return withoutFragments(candidates).sort((a, b) => a.start - b.start);
}

function piecesOf(
  { name, value, site, assignment }: Sink,
  resolver: Resolver,
  evaluator: Evaluator,
): PromptPart[] {
  const frame = resolver.frameOf(site.scope);
  // Of a list of tools, only the order can be judged.
  if (name === 'tools') return [unorderedSlot(resolver, { node: value, frame }) ?? []].flat();
  const built = assignment ? evaluator.assigned(assignment, frame) : evaluator.evaluate(value, frame);
  const pieces = (assignment?.site ?? site).isOnce ? fixedAtSetUp(built) : built;
  return USER_NAME.test(name) ? pieces.map((piece) => ({ ...piece, role: 'user' })) : pieces;
}

function isPrompt({ name, leastChars }: Sink, pieces: PromptPart[]): boolean {
  if (name === 'tools') return pieces.length > 0;
  // Its long part may not be traced, and a clock in it matters all the same.
  const isStamped = SYSTEM_KEY.test(name) && hasProvenChange(pieces);
  const hasWords = passagesIn(pieces).some(({ text }) => /\s|[^\0-\x7f]/.test(text));
  return hasWords && (isStamped || charsIn(pieces) >= leastChars);
}

function hasProvenChange(pieces: PromptPart[]): boolean {
  return slotsIn(pieces).some(({ isProven, pace }) => isProven && pace !== 'never');
}

/** A string that only goes into a larger one is no prompt by itself. */
function withoutFragments(candidates: Candidate[]): Prompt[] {
  const keyOf = ({ document, start }: Passage): string => `${start} ${document.file}`;
  const covering = new Map<string, Prompt>();
  const kept: Prompt[] = [];
  for (const { prompt } of bestKnownFirst(candidates)) {
    const keys = passagesIn(prompt.pieces).map(keyOf);
    const whole = covering.get(keys[0] ?? '');
    if (!whole || !keys.every((key) => covering.has(key))) {
      kept.push(prompt);
      for (const key of keys) covering.set(key, prompt);
    } else if (sizeOf(prompt) === sizeOf(whole) && prompt.start < whole.start) {
      // It is shown where its text is written, and not where it is passed on.
      Object.assign(whole, { name: prompt.name, start: prompt.start, end: prompt.end });
    }
  }
  return kept;
}

/** Of equal ones, a caller knows more than its function, and a later use more than an earlier one. */
function bestKnownFirst(candidates: Candidate[]): Candidate[] {
  return candidates
    .map((own) => ({ ...own, size: sizeOf(own.prompt), changes: hasProvenChange(own.prompt.pieces) }))
    .reverse()
    .sort(
      (a, b) =>
        b.size - a.size ||
        Number(a.sink.isReturned === true) - Number(b.sink.isReturned === true) ||
        Number(b.changes) - Number(a.changes),
    );
}

function sizeOf({ pieces }: Prompt): number {
  return pieces.filter(({ kind }) => kind !== 'seam').length;
}
