// Moves a unit of meaning within a prompt. Edits are only proposed here, and then proven by reading the result.
import { InputError } from '../../basics/input-error';
import { JSON_FILE } from '../../views/prompt-files';
import { Document, type Edit, type Located } from '../document';
import type { Prompt } from '../pieces';
import type { Reader } from '../readers';
import type { Tree } from '../source/syntax';
import { YAML_FILE } from '../templates/files';
import { Layout } from './layout';
import { planMove, type Plan, type Wish } from './plan';
import { operandMoves, stringAround, useOfVariable } from './source-edits';
import { insertionsInto, removalFrom, type Run } from './text-edits';

export interface MoveRequest extends Pick<Wish, 'isRule' | 'isCopied'> {
  at: Located;
  /** What it must come after. Without this, it goes to the end. */
  after?: Located;
}

interface Move {
  tree: Tree | undefined;
  layout: Layout;
  plan: Plan;
  isCopied: boolean;
}

/** A guess, far above real prompt files. Each try parses the file again. */
const MOST_CHARS = 500_000;
/** Such a tag swallows the white space beside it, which would run two sentences together. */
const TRIMS_BEFORE = /^\{[{%][-~]/;
const TRIMS_AFTER = /[-~][%}]\}$/;

/** Undefined where no edit is sure to keep the prompt's meaning. */
export function editsToMove(
  prompt: Prompt,
  reader: Reader,
  { at, after, ...kind }: MoveRequest,
): Edit[] | undefined {
  const { document } = prompt;
  if (at.document !== document || document.text.length > MOST_CHARS || JSON_FILE.test(document.file))
    return undefined;
  const layout = new Layout(prompt.pieces);
  const offset = layout.offsetOf(at);
  const afterOffset = after && layout.offsetOf(after);
  const plan = offset === undefined ? undefined : planMove(layout.text, { ...kind, offset, afterOffset });
  if (!plan) return undefined;
  const wanted = sentencesOf(plannedText(layout.text, plan, kind.isCopied === true));
  const source = layout.sourceOf(plan.unit);
  if (source?.document !== document) return undefined;
  const tree = reader.treeOf?.(document);
  const sources = [source, (tree && useOfVariable(tree, source)) ?? []].flat();
  return sources
    .flatMap((own) => proposalsFor(prompt, own, { tree, layout, plan, isCopied: kind.isCopied === true }))
    .find((edits) => readsAs(wanted, prompt, reader, edits));
}

function proposalsFor(prompt: Prompt, source: Located, { tree, layout, plan, isCopied }: Move): Edit[][] {
  const { document } = prompt;
  if (TRIMS_BEFORE.test(document.slice(source)) || TRIMS_AFTER.test(document.slice(source))) return [];
  const run = tree ? stringAround(tree, source) : templateRun(prompt);
  const offset = run ? layout.sourceOffsetFrom(plan.destination, run) : 0;
  const canPaste = run && offset > source.end && !TRIMS_AFTER.test(document.text.slice(offset - 3, offset));
  const insertions = canPaste ? insertionsInto(run, offset, source, plan.label) : [];
  const removals = canPaste && !isCopied ? [removalFrom(run, source)] : [];
  const endsLine = /^ *\n/.test(layout.text.slice(plan.destination));
  return [
    ...insertions.map((insertion) => [...removals, insertion]),
    ...(tree && !isCopied ? operandMoves(tree, source, endsLine) : []),
  ];
}

/** In YAML, only a block of text can take another line. */
function templateRun(prompt: Prompt): Run | undefined {
  const isInline = YAML_FILE.test(prompt.document.file) && !/^[|>]/.test(prompt.document.slice(prompt));
  return isInline ? undefined : { ...prompt.document.at(prompt), lineFeed: '\n' };
}

function plannedText(text: string, { unit, destination, label }: Plan, isCopied: boolean): string {
  const own = text.slice(unit.start, unit.end);
  const before = isCopied
    ? [text.slice(0, destination)]
    : [text.slice(0, unit.start), text.slice(unit.end, destination)];
  return [...before, label + own, text.slice(destination)].join('\n');
}

/** Whether the edited file is as sound as before, and its prompt has exactly the wanted sentences in order. */
function readsAs(wanted: string, { document, name }: Prompt, reader: Reader, edits: Edit[]): boolean {
  const text = edits.reduceRight(
    (all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end),
    document.text,
  );
  const edited = new Document(document.file, text);
  try {
    const namesakes = reader.read(edited).filter((prompt) => prompt.name === name);
    return (
      namesakes.some(({ pieces }) => sentencesOf(new Layout(pieces).text) === wanted) &&
      (reader.countErrors?.(edited) ?? 0) <= (reader.countErrors?.(document) ?? 0)
    );
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** One a line, without the white space around them. */
function sentencesOf(text: string): string {
  const sentences = text.split(/\n|(?<=[.!?]) /).map((sentence) => sentence.trim());
  return sentences.filter(Boolean).join('\n');
}
