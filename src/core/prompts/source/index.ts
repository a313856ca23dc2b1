import { InputError } from '../../basics/input-error';
import { withCommas } from '../../wording/quantities';
import type { Document } from '../document';
import {
  charsIn,
  passagesIn,
  promptAt,
  roleNamed,
  TOP_BRANCH,
  type PromptPart,
  type Prompt,
  type Role,
} from '../pieces';
import { Evaluator, inBranch, joined } from './evaluator';
import { Scope } from './scope';
import { childrenOf, entriesOf, parseSource, spanOfNode, type SyntaxNode } from './syntax';

/** The names under which SDKs take a system prompt. */
const SYSTEM_KEY = /^(?:system(?:_?(?:prompt|instructions?|message))?|instructions)$/i;
const PROMPT_NAME = /prompt|instructions$|^system$|system_?(?:message|text)/i;
const USER_NAME = /user|human/i;
const FUNCTION = /^(?:Function(?:Declaration|Expression|Definition)|ArrowFunction|MethodDeclaration)$/;
const ASSIGNMENT =
  /^(?:VariableDeclaration|PropertyDeclaration|Assign(?:mentExpression|Statement)|UpdateStatement)$/;
const BRANCHING = /^(?:If|For|While|Switch|Try|Match)Statement$/;
/** Shorter text under such a name is mostly a question on a terminal or in a dialog. */
const LEAST_PROMPT_CHARS = 160;
const LEAST_SENT_CHARS = 20;
const MOST_DEPTH = 200;
/** A guess, far above real files. Many prompts that share one long text would take quadratic time. */
const MOST_PIECES_IN_FILE = 100_000;

/** The prompts that a TypeScript, JavaScript or Python file builds. */
export async function readSourceFile(document: Document): Promise<Prompt[]> {
  const finder = new PromptFinder(document);
  finder.readBody(await parseSource(document), new Scope(undefined, true), '');
  return withoutFragments(finder.found);
}

/** One function's or module's statements, as they are read. */
interface Body {
  name: string;
  scope: Scope;
  returned: PromptPart[];
  /** Its functions are read last, when all that they can see has been defined. */
  functions: (() => unknown)[];
}

class PromptFinder {
  readonly found: Prompt[] = [];
  private readonly evaluator: Evaluator;
  private depth = 0;
  private pieceCount = 0;

  constructor(private readonly document: Document) {
    this.evaluator = new Evaluator(document);
  }

  /** Gives the longest text that the body returns. */
  readBody(node: SyntaxNode, scope: Scope, name: string): PromptPart[] {
    const body: Body = { name, scope, returned: [], functions: [] };
    if (!/^(?:Script|Block|Body)$/.test(node.name)) this.noteReturn(node, body);
    this.visit(node, body, TOP_BRANCH);
    for (const read of body.functions) read();
    return body.returned;
  }

  private visit(node: SyntaxNode, body: Body, branch: string): void {
    if (this.depth >= MOST_DEPTH) return;
    if (FUNCTION.test(node.name)) return this.define(node, body);
    const children = childrenOf(node);
    this.depth++;
    for (const child of children)
      this.visit(child, body, BRANCHING.test(node.name) ? `${branch}${child.from}/` : branch);
    this.depth--;
    if (ASSIGNMENT.test(node.name)) this.assign(children, body, branch);
    else if (node.name === 'ReturnStatement' && children[1]) this.noteReturn(children[1], body);
    else if (node.name === 'CallExpression') this.noteCall(children, body, branch);
    else if (/^(?:ObjectExpression|DictionaryExpression|ArgList)$/.test(node.name))
      this.noteEntries(node, body.scope);
  }

  private define(node: SyntaxNode, body: Body): void {
    const nameIn = (holder: SyntaxNode | null): SyntaxNode | undefined =>
      childrenOf(holder).find(({ name }) =>
        /^(?:VariableDefinition|PropertyDefinition|VariableName)$/.test(name),
      );
    const isAnonymous = /^(?:ArrowFunction|FunctionExpression)$/.test(node.name);
    const name = this.evaluator.textOf(nameIn(isAnonymous ? node.parent : node));
    const scope = new Scope(body.scope, name === '__init__' || name === 'constructor');
    for (const parameter of childrenOf(node.getChild('ParamList')))
      scope.set(this.evaluator.textOf(parameter), { pieces: [] });
    let returned: PromptPart[] | undefined;
    const call = (): PromptPart[] => {
      if (returned || !node.lastChild || this.depth >= MOST_DEPTH) return returned ?? [];
      // A function that calls itself finds this empty value.
      returned = [];
      return (returned = this.readBody(node.lastChild, scope, name));
    };
    const isMethod = node.name === 'MethodDeclaration' || node.parent?.parent?.name === 'ClassDefinition';
    for (const prefix of isMethod ? ['this.', 'self.'] : [''])
      body.scope.set(prefix + name, { pieces: [], call });
    body.functions.push(call);
  }

  private assign(children: SyntaxNode[], { scope }: Body, branch: string): void {
    const operatorAt = children.findIndex(({ name }) => /^(?:Equals|AssignOp|UpdateOp)$/.test(name));
    const target = children
      .slice(0, Math.max(0, operatorAt))
      .findLast(({ name }) => !name.startsWith('Type'));
    const value = children[operatorAt + 1];
    if (!target || !value || FUNCTION.test(value.name)) return;
    const name = this.evaluator.textOf(target);
    const pieces = this.evaluator.evaluate(value, scope);
    if (this.evaluator.textOf(children[operatorAt]) === '+=')
      return this.append(target, pieces, scope, branch);
    const code = value.name.startsWith('Set') ? { code: 'set()' } : this.evaluator.codeOf(value, scope);
    scope.set(name, { pieces, ...code });
    if (PROMPT_NAME.test(name)) this.note(target, name, pieces, LEAST_PROMPT_CHARS);
  }

  private append(target: SyntaxNode, added: PromptPart[], scope: Scope, branch: string): void {
    const name = this.evaluator.textOf(target);
    const pieces = joined(scope.get(name)?.pieces ?? [], inBranch(added, branch));
    scope.set(name, { pieces });
    if (!PROMPT_NAME.test(name)) return;
    // It grows the prompt that was noted last, which keeps its place.
    const last = this.found.at(-1);
    if (last?.name === name && last.pieces[0]?.start === pieces[0]?.start)
      last.pieces = withRole(pieces, roleOf(name));
    else this.note(target, name, pieces, LEAST_PROMPT_CHARS);
  }

  private noteCall([callee, argumentList]: SyntaxNode[], { scope }: Body, branch: string): void {
    const [receiver, method] = callee?.name === 'MemberExpression' ? childrenOf(callee) : [];
    const argument = childrenOf(argumentList).at(-1);
    if (!callee || !argument) return;
    if (receiver && /^(?:push|append)$/.test(this.evaluator.textOf(method)))
      this.append(receiver, this.evaluator.evaluate(argument, scope), scope, branch);
    else if (/^System(?:Message|Prompt)$/.test(this.evaluator.textOf(callee)))
      this.note(callee, 'system', this.evaluator.evaluate(argument, scope), LEAST_SENT_CHARS);
  }

  private noteReturn(value: SyntaxNode, body: Body): void {
    const pieces = this.evaluator.evaluate(value, body.scope);
    if (charsIn(pieces) >= charsIn(body.returned)) body.returned = pieces;
    if (PROMPT_NAME.test(body.name)) this.note(value, body.name, pieces, LEAST_PROMPT_CHARS);
  }

  private noteEntries(node: SyntaxNode, scope: Scope): void {
    const unquoted = (literal: SyntaxNode | undefined): string =>
      this.evaluator.textOf(literal).replace(/["']/g, '');
    const entries = new Map(entriesOf(node).map(({ key, value }) => [unquoted(key), value]));
    for (const [key, value] of entries) {
      const name = key === 'content' ? unquoted(entries.get('role')) : key;
      if (key === 'content' ? name !== '' && roleNamed(name) === 'system' : SYSTEM_KEY.test(key))
        this.note(
          value,
          name,
          this.evaluator.evaluate(value, scope),
          name === 'instructions' ? LEAST_PROMPT_CHARS : LEAST_SENT_CHARS,
        );
      else if (name === 'user' && key === 'content')
        this.note(value, name, this.evaluator.evaluate(value, scope), LEAST_PROMPT_CHARS);
      else if (key === 'tools') this.noteToolOrder(value, scope);
    }
  }

  private noteToolOrder(value: SyntaxNode, scope: Scope): void {
    const origin = this.evaluator.unorderedIn(value, scope);
    if (origin)
      this.found.push(
        promptAt(this.document.at(spanOfNode(value)), 'tools', [this.evaluator.unorderedSlot(value, origin)]),
      );
  }

  private note(place: SyntaxNode, name: string, pieces: PromptPart[], leastChars: number): void {
    // Its long part may come from another file, and a clock in it matters all the same.
    const isStamped =
      SYSTEM_KEY.test(name) && pieces.some((piece) => piece.kind === 'slot' && piece.isProven);
    if (
      (charsIn(pieces) < leastChars && !isStamped) ||
      !passagesIn(pieces).some(({ text }) => /\s|[^\0-\x7f]/.test(text))
    )
      return;
    this.pieceCount += pieces.length;
    if (this.pieceCount > MOST_PIECES_IN_FILE)
      throw new InputError(
        `${this.document.file}: its prompts have over ${withCommas(MOST_PIECES_IN_FILE)} parts in all.`,
      );
    this.found.push(promptAt(this.document.at(spanOfNode(place)), name, withRole(pieces, roleOf(name))));
  }
}

function roleOf(name: string): Role {
  return USER_NAME.test(name) ? 'user' : 'system';
}

function withRole(pieces: PromptPart[], role: Role): PromptPart[] {
  return role === 'system' ? pieces : pieces.map((piece) => ({ ...piece, role }));
}

/** A string that only goes into a larger one is no prompt by itself. Of two equal ones, the later knows more. */
function withoutFragments(prompts: Prompt[]): Prompt[] {
  const covered = new Map<number, Prompt>();
  const kept = new Set<Prompt>();
  for (const prompt of prompts.toReversed().sort((a, b) => b.pieces.length - a.pieces.length)) {
    const texts = passagesIn(prompt.pieces);
    const [whole] = texts.map(({ start }) => covered.get(start));
    if (!whole || !texts.every(({ start }) => covered.has(start))) {
      kept.add(prompt);
      for (const { start } of texts) covered.set(start, prompt);
    } else if (prompt.pieces.length === whole.pieces.length && prompt.start < whole.start) {
      // It is shown where its text is written, and not where it is passed on.
      Object.assign(whole, { name: prompt.name, start: prompt.start, end: prompt.end });
    }
  }
  return prompts.filter((prompt) => kept.has(prompt));
}
