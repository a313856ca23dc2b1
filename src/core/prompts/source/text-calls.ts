// The calls and operators that make new text from other text.
import { charsIn, passagesIn, type PromptPart } from '../pieces';
import { filledIn, joinedWith } from './combine';
import { placeOf, type Evaluation, type Expression, type Frame } from './resolver';
import { PERCENT_PLACEHOLDER, POSITION_PLACEHOLDER, shownAt, withPlaceholders } from './strings';
import { argumentsOf, childrenOf, codeOf, entriesOf, isPython, nameOf, type SyntaxNode } from './syntax';
import { unorderedSlot } from './unordered';

const KEEPS_TEXT = /^(?:trim(?:Start|End)?|[lr]?strip|replace(?:All)?|filter)$/;
const FILLS_TEXT = /^(?:format(?:_messages)?|render|partial)$/;
const WRAPS_TEXT = /(?:^|\.)(?:dedent|cleandoc|stripIndents?|from_template|fromTemplate|Template)$/;

/** A call that joins, trims or fills in text. */
export function reworked(evaluator: Evaluation, call: Expression): PromptPart[] | undefined {
  const { node, frame } = call;
  const { document } = frame.scope;
  const values = argumentsOf(node);
  const [first, second] = values;
  if (first && WRAPS_TEXT.test(codeOf(document, node.firstChild))) return evaluator.evaluate(first, frame);
  const [receiver, key] = node.firstChild?.name === 'MemberExpression' ? childrenOf(node.firstChild) : [];
  const method = codeOf(document, key);
  if (!receiver) return undefined;
  if (method === 'join')
    return isPython(document.file)
      ? joined(evaluator, call, first, receiver)
      : joined(evaluator, call, receiver, first);
  const pieces =
    FILLS_TEXT.test(method) || KEEPS_TEXT.test(method) ? evaluator.evaluate(receiver, frame) : [];
  if (charsIn(pieces) === 0) return undefined;
  if (FILLS_TEXT.test(method)) {
    const named = first?.name === 'ObjectExpression' ? first : node.lastChild;
    return formatted(evaluator, withPlaceholders(pieces, POSITION_PLACEHOLDER), values, named, frame);
  }
  return filledIn(pieces, (placeholder) =>
    second && placeholder === nameOf(document, first) ? evaluator.evaluate(second, frame) : undefined,
  );
}

/** Python's `text % values`. */
export function percentFormatted(
  evaluator: Evaluation,
  text: SyntaxNode,
  given: SyntaxNode,
  frame: Frame,
): PromptPart[] | undefined {
  const template = evaluator.evaluate(text, frame);
  if (charsIn(template) === 0) return undefined;
  const values = given.name === 'TupleExpression' ? childrenOf(given) : [given];
  return formatted(evaluator, withPlaceholders(template, PERCENT_PLACEHOLDER), values, given, frame);
}

function joined(
  evaluator: Evaluation,
  call: Expression,
  list?: SyntaxNode,
  separator?: SyntaxNode,
): PromptPart[] | undefined {
  const unordered = unorderedSlot(evaluator.resolver, call, call.node.getChild('ArgList') ?? undefined);
  if (unordered) return [unordered];
  const texts = separator
    ? passagesIn(evaluator.evaluate(separator, call.frame)).map(({ text }) => text)
    : [','];
  return list && shownAt(joinedWith(evaluator.evaluate(list, call.frame), texts.join('')), placeOf(call));
}

function formatted(
  evaluator: Evaluation,
  template: PromptPart[],
  values: SyntaxNode[],
  named: SyntaxNode | null,
  frame: Frame,
): PromptPart[] {
  const byName = new Map(
    entriesOf(named).map(({ key, value }) => [nameOf(frame.scope.document, key), value]),
  );
  let position = 0;
  return filledIn(template, (placeholder) => {
    const name = /^(?:\{+ ?|%\()(\w+)/.exec(placeholder)?.[1];
    const value = name === undefined ? values[position++] : (byName.get(name) ?? values[Number(name)]);
    return value && evaluator.evaluate(value, frame);
  });
}
