import type { Document } from '../document';
import { variabilityOf, UNKNOWN } from '../variability';
import { charsIn, passagesIn, slotAt, TOP_BRANCH, type Variability, type PromptPart } from '../pieces';
import { Scope } from './scope';
import { literalPieces } from './strings';
import { childrenOf, entriesOf, isPython, spanOfNode, type SyntaxNode } from './syntax';

/** Deeper expressions, and longer strings, count as unknown values. */
const MOST_DEPTH = 200;
const MOST_PIECES = 5000;
const MOST_CODE_CHARS = 300;

const LITERALS = new Set(['String', 'FormatString', 'TemplateString']);
const KEEPS_TEXT = /^(?:trim(?:Start|End)?|[lr]?strip|replace(?:All)?|filter)$/;
const WRAPS_TEXT = /(?:^|\.)(?:dedent|cleandoc|stripIndents?|from_template|fromTemplate)$/;
/** Python orders a set by hashes that change with each process, and a folder as the file system does. */
const UNORDERED =
  /^(?:(?:frozen)?set|os\.(?:listdir|scandir)|glob\.i?glob)\(|^[\w.()"'/]+\.(?:iterdir|r?glob)\([^()]*\)$/;

/** Works out the text that an expression builds, from the syntax alone. Nothing is run. */
export class Evaluator {
  private depth = 0;

  constructor(private readonly document: Document) {}

  textOf(node: SyntaxNode | null | undefined): string {
    return node ? this.document.text.slice(node.from, Math.min(node.to, node.from + MOST_CODE_CHARS)) : '';
  }

  evaluate(node: SyntaxNode, scope: Scope): PromptPart[] {
    this.depth++;
    const pieces = this.depth < MOST_DEPTH ? this.textual(node, scope) : undefined;
    this.depth--;
    return pieces && pieces.length <= MOST_PIECES ? pieces : [this.slot(node, scope)];
  }

  /** An expression, with the name that it starts from replaced by the code behind that name. */
  codeOf(node: SyntaxNode, scope: Scope): { code: string; isOnce: boolean } {
    const [, wrappers = '', name = '', rest = ''] =
      /^((?:(?:str|String|format|list|tuple)\()*)((?:self\.|this\.)?[\w$]+)(.*)/s.exec(this.textOf(node)) ??
      [];
    const { code, isOnce = false } = scope.get(name) ?? {};
    if (code === undefined) return { code: this.textOf(node), isOnce: scope.isOnce };
    return { code: (wrappers + code + rest).slice(0, MOST_CODE_CHARS), isOnce: isOnce || scope.isOnce };
  }

  /** The collection without an order that an expression lists, if any. */
  unorderedIn(node: SyntaxNode | undefined, scope: Scope): SyntaxNode | undefined {
    if (!node || !isPython(this.document.file)) return undefined;
    const children = childrenOf(node);
    const inner = children[children.findIndex(({ name }) => name === 'in') + 1];
    if (/^(?:ArgList|(?:Array)?ComprehensionExpression)$/.test(node.name))
      return this.unorderedIn(inner, scope);
    if (/^(?:list|tuple)\(/.test(this.textOf(node))) return this.unorderedIn(children[1], scope);
    const { code } = this.codeOf(node, scope);
    return UNORDERED.test(code.replace(/^(?:list|tuple)\(/, '')) || node.name.startsWith('Set')
      ? node
      : undefined;
  }

  unorderedSlot(node: SyntaxNode, origin: SyntaxNode): PromptPart {
    const variability: Variability = { pace: 'unknown', holds: 'unordered', isProven: true };
    return {
      ...slotAt(this.document.at(spanOfNode(node)), variability),
      origin: this.document.at(spanOfNode(origin)),
    };
  }

  /** Undefined where the expression is not seen to be text. */
  private textual(node: SyntaxNode, scope: Scope): PromptPart[] | undefined {
    const evaluate = (inner: SyntaxNode): PromptPart[] => this.evaluate(inner, scope);
    if (LITERALS.has(node.name)) return literalPieces(this.document, node, evaluate);
    const children = childrenOf(node);
    const [first, second, third] = children;
    switch (node.name) {
      case 'VariableName':
      case 'PropertyDefinition':
      case 'MemberExpression':
        return this.named(node, scope);
      case 'ParenthesizedExpression':
      case 'TaggedTemplateExpression':
        return children.slice(-1).flatMap(evaluate);
      case 'ContinuedString':
      case 'ArrayExpression':
        return children.flatMap(evaluate);
      case 'BinaryExpression':
        if (first && third && this.textOf(second) === '+') return [...evaluate(first), ...evaluate(third)];
        return first && /^(?:as|satisfies|%)$/.test(this.textOf(second)) ? evaluate(first) : undefined;
      case 'ConditionalExpression':
        return this.longerOf([children[isPython(this.document.file) ? 0 : 2], children.at(-1)], scope);
      case 'CallExpression':
        return first && this.call(node, first, scope);
      case 'ObjectExpression':
      case 'DictionaryExpression':
        return entriesOf(node).flatMap(({ key, value }) =>
          /^\W?text\W?$/.test(this.textOf(key)) ? evaluate(value) : [],
        );
      default:
        return undefined;
    }
  }

  private named(node: SyntaxNode, scope: Scope): PromptPart[] | undefined {
    const pieces = scope.get(this.textOf(node))?.pieces;
    const [only] = pieces ?? [];
    // A lone value is shown where it enters the text, and not where it was made.
    return only?.kind === 'slot' && pieces?.length === 1
      ? [{ ...only, ...spanOfNode(node) }]
      : pieces?.length
        ? pieces
        : undefined;
  }

  /** Only one side is sent, and the text on it is not certain. */
  private longerOf(sides: (SyntaxNode | undefined)[], scope: Scope): PromptPart[] {
    const options = sides.map((side) => (side ? inBranch(this.evaluate(side, scope), `/${side.from}/`) : []));
    return options.reduce((best, option) => (charsIn(option) > charsIn(best) ? option : best));
  }

  private call(node: SyntaxNode, callee: SyntaxNode, scope: Scope): PromptPart[] | undefined {
    const argumentList = node.getChild('ArgList');
    const [argument] = childrenOf(argumentList);
    const own = scope.get(this.textOf(callee))?.call?.();
    if (own?.length) return this.returned(node, own, scope);
    if (argument && WRAPS_TEXT.test(this.textOf(callee))) return this.evaluate(argument, scope);
    const [receiver, method] = callee.name === 'MemberExpression' ? childrenOf(callee) : [];
    if (!receiver) return undefined;
    if (this.textOf(method) === 'join') {
      const list = isPython(this.document.file) ? argument : receiver;
      const unordered = this.unorderedIn(argumentList ?? undefined, scope);
      return unordered ? [this.unorderedSlot(node, unordered)] : list && this.evaluate(list, scope);
    }
    const isFormat = this.textOf(method) === 'format';
    const pieces = isFormat || KEEPS_TEXT.test(this.textOf(method)) ? this.evaluate(receiver, scope) : [];
    if (passagesIn(pieces).length === 0) return undefined;
    return isFormat ? this.formatted(pieces, argumentList, scope) : pieces;
  }

  private returned(node: SyntaxNode, pieces: PromptPart[], scope: Scope): PromptPart[] {
    const span = pieces.length === 1 ? spanOfNode(node) : {};
    return pieces.map((piece) => {
      if (piece.kind === 'text') return piece;
      return { ...piece, ...span, ...(scope.isOnce && piece.isProven ? UNKNOWN : {}) };
    });
  }

  /** What `format` is given overrules a guess from the placeholder's name. */
  private formatted(pieces: PromptPart[], argumentList: SyntaxNode | null, scope: Scope): PromptPart[] {
    const values = new Map(entriesOf(argumentList).map(({ key, value }) => [`{${this.textOf(key)}}`, value]));
    return pieces.flatMap((piece) => {
      const value = piece.kind === 'slot' && values.get(this.document.slice(piece));
      const given = value ? this.evaluate(value, scope) : [piece];
      const [only] = given;
      if (only?.kind !== 'slot' || given.length > 1) return given;
      return only.isProven || scope.isOnce ? { ...only, start: piece.start, end: piece.end } : piece;
    });
  }

  private slot(node: SyntaxNode, scope: Scope): PromptPart {
    const unordered = this.unorderedIn(node, scope);
    if (unordered) return this.unorderedSlot(node, unordered);
    const { code, isOnce } = this.codeOf(node, scope);
    const variability = isOnce ? UNKNOWN : variabilityOf(code);
    return slotAt(this.document.at(spanOfNode(node)), variability);
  }
}

export function inBranch(pieces: PromptPart[], branch: string): PromptPart[] {
  return branch === TOP_BRANCH
    ? pieces
    : pieces.map((piece) => ({ ...piece, branch: branch + piece.branch.slice(1) }));
}

export function joined(before: PromptPart[], after: PromptPart[]): PromptPart[] {
  return before.length + after.length > MOST_PIECES ? before : [...before, ...after];
}
