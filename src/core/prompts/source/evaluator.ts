import { remember } from '../../basics/remember';
import { loneSlotIn, passageAt, seamAt, slotAt, type PromptPart, type Slot } from '../pieces';
import { variabilityOfName } from '../variability';
import { asOneValue, fixedAtSetUp, inBranch, oneOf } from './combine';
import { MOST_DEPTH } from './module';
import { innerOf, placeOf, type Expression, type Frame, type Resolver } from './resolver';
import type { Assignment, Scope } from './scope';
import { literalPieces, shownAt } from './strings';
import { childrenOf, codeOf, entriesOf, isPython, LITERAL, nameOf, termsOf, type SyntaxNode } from './syntax';
import { percentFormatted, reworked } from './text-calls';
import { valueOf } from './values';

// These limits are guesses, far above real prompts. Past them a value is unknown.
const MOST_PIECES = 5000;
/** Functions that each call the next twice would take exponential time. */
const MOST_CALLS = 20_000;
/** Of a variable that is set under conditions. */
const MOST_OPTIONS = 8;

/** Works out the text that an expression builds, from the syntax alone. Nothing is run. */
export class Evaluator {
  private depth = 0;
  private callCount = 0;
  private readonly running = new Set<Scope>();

  constructor(readonly resolver: Resolver) {}

  evaluate(node: SyntaxNode, frame: Frame): PromptPart[] {
    if (this.depth >= MOST_DEPTH) return [unknownAt({ node, frame })];
    const evaluateOnce = (): PromptPart[] => {
      this.depth++;
      const pieces = this.textOf(node, frame) ?? [valueOf(this, { node, frame })];
      this.depth--;
      return pieces.length <= MOST_PIECES ? pieces : [unknownAt({ node, frame })];
    };
    // Each link of a chain of calls is tried as text and as a value, which would take exponential time.
    const isLink = node.name === 'CallExpression' || node.name === 'BinaryExpression';
    return isLink ? remember(frame.values, `${node.from} ${node.to}`, evaluateOnce) : evaluateOnce();
  }

  /** What a variable holds after a statement. A long run of additions is gone through in a loop. */
  assigned(last: Assignment, frame: Frame): PromptPart[] {
    const additions: Assignment[] = [];
    let first: Assignment | undefined = last;
    for (; first && first.operator !== '=' && !frame.values.has(first); first = first.previous)
      additions.push(first);
    const pieces = [...(first ? this.valueGivenBy(first, frame) : [])];
    for (const { value, site, operator } of additions.reverse()) {
      const at = placeOf({ node: value, frame: this.resolver.frameOf(site.scope) });
      const added = this.evaluate(
        value,
        site.scope === frame.scope ? frame : this.resolver.frameOf(site.scope),
      );
      const item = operator === 'push' ? [seamAt(at, 'item', '\n\n'), ...added] : added;
      if (pieces.length + item.length >= MOST_PIECES) return [...pieces, slotAt(at, { pace: 'unknown' })];
      // An addition is conditional only as far as the variable's own start is not.
      pieces.push(...(site.branch === first?.site.branch ? item : inBranch(item, site.branch, at)));
    }
    frame.values.set(last, pieces);
    return pieces;
  }

  private valueGivenBy(assignment: Assignment, near: Frame): PromptPart[] {
    const { value, site } = assignment;
    const frame = site.scope === near.scope ? near : this.resolver.frameOf(site.scope);
    const known = frame.values.get(assignment);
    if (known) return known;
    // A value that is made from itself finds this.
    frame.values.set(assignment, [unknownAt({ node: value, frame })]);
    const own = this.evaluate(value, frame);
    const pieces = site.isOnce ? fixedAtSetUp(own) : own;
    frame.values.set(assignment, pieces);
    return pieces;
  }

  /** Undefined where the expression is not seen to be text. */
  private textOf(node: SyntaxNode, frame: Frame): PromptPart[] | undefined {
    const { document } = frame.scope;
    const evaluate = (inner: SyntaxNode): PromptPart[] => this.evaluate(inner, frame);
    if (LITERAL.test(node.name)) return literalPieces(document, node, evaluate);
    const inner = innerOf(document, node) ?? (node.name === 'TaggedTemplateExpression' && node.lastChild);
    if (inner) return evaluate(inner);
    switch (node.name) {
      case 'VariableName':
      case 'PropertyDefinition':
      case 'MemberExpression':
        return this.named({ node, frame });
      case 'Number':
        return [passageAt(document, placeOf({ node, frame }))];
      case 'ContinuedString':
        return childrenOf(node).flatMap(evaluate);
      case 'ArrayExpression':
      case 'TupleExpression':
        return this.listed({ node, frame });
      case 'BinaryExpression':
        return this.combined({ node, frame });
      case 'ConditionalExpression':
        return this.either([childrenOf(node)[isPython(document.file) ? 0 : 2], node.lastChild], frame);
      case 'CallExpression':
        return this.returned({ node, frame }) ?? reworked(this, { node, frame });
      case 'ObjectExpression':
      case 'DictionaryExpression':
        return entriesOf(node).flatMap(({ key, value }) =>
          nameOf(document, key) === 'text' ? evaluate(value) : [],
        );
      default:
        return undefined;
    }
  }

  private named(use: Expression): PromptPart[] | undefined {
    const definition = this.resolver.definitionOf(use);
    if (!definition) return undefined;
    const { node, frame, assignment, isOnce, textFile } = definition;
    if (textFile) return [passageAt(textFile, { start: 0, end: textFile.text.length })];
    const options = assignment
      ? assignmentsThatReach(assignment, use).map((own) => this.assigned(own, frame))
      : [this.evaluate(node, frame)];
    const chosen = oneOf(options, placeOf(use));
    const pieces = isOnce && !assignment ? fixedAtSetUp(chosen) : chosen;
    // Where its origin says nothing, its own name may. A time that is loaded from somewhere is data, though.
    const guess = variabilityOfName(codeOf(use.frame.scope.document, use.node));
    const slot = loneSlotIn(pieces);
    const isGuessed =
      slot?.pace === 'unknown' && !slot.holds && !isOnce && (!assignment || guess.holds !== 'clock');
    if (isGuessed) return [slotAt(placeOf(use), guess)];
    return pieces.length > 0 ? shownAt(pieces, placeOf(use)) : undefined;
  }

  private listed({ node, frame }: Expression): PromptPart[] {
    const items = childrenOf(node).filter(({ name }) => name !== 'Spread');
    return items.flatMap((item, index) => [
      ...(index > 0 ? [seamAt(placeOf({ node: item, frame }), 'item', '\n\n')] : []),
      ...this.evaluate(item, frame),
    ]);
  }

  private combined({ node, frame }: Expression): PromptPart[] | undefined {
    const { document } = frame.scope;
    const [left, sign, right] = childrenOf(node);
    const operator = codeOf(document, sign);
    if (!left || !right) return undefined;
    if (operator === '+') return termsOf(document, node).flatMap((term) => this.evaluate(term, frame));
    if (/^(?:\?\?|\|\||or)$/.test(operator)) return this.either([left, right], frame);
    if (/^(?:&&|and)$/.test(operator)) return this.either([right], frame);
    return operator === '%' ? percentFormatted(this, left, right, frame) : undefined;
  }

  private either(sides: (SyntaxNode | null | undefined)[], frame: Frame): PromptPart[] | undefined {
    const nodes = sides.filter((side) => side != null);
    const [node] = nodes;
    if (!node) return undefined;
    const at = placeOf({ node, frame });
    return inBranch(
      oneOf(
        nodes.map((side) => this.evaluate(side, frame)),
        at,
      ),
      `/${node.from}/`,
      at,
    );
  }

  /** What a function of the workspace gives for these arguments. */
  private returned(call: Expression): PromptPart[] | undefined {
    const frame = this.callCount < MOST_CALLS ? this.resolver.enter(call) : undefined;
    if (!frame || this.running.has(frame.scope)) return undefined;
    this.callCount++;
    this.running.add(frame.scope);
    const options = frame.scope.returns.map((value) => this.evaluate(value, frame));
    this.running.delete(frame.scope);
    const pieces = asOneValue(oneOf(options, placeOf(call)), placeOf(call));
    return pieces.length > 0 ? pieces : undefined;
  }
}

/** The last one, and those before it that still hold where a condition passes it by. */
function assignmentsThatReach(last: Assignment, { node, frame }: Expression): Assignment[] {
  const isPassedBy = ({ operator, site: { block, scope } }: Assignment): boolean =>
    operator === '=' && block !== undefined && (scope !== frame.scope || node.from >= block.end);
  const all = [last];
  for (let own = last; own.previous && isPassedBy(own) && all.length < MOST_OPTIONS; own = own.previous)
    all.push(own.previous);
  return all;
}

function unknownAt(expression: Expression): Slot {
  return slotAt(placeOf(expression), { pace: 'unknown' });
}
