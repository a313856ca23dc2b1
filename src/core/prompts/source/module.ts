// One walk through a file's syntax, which notes its names and where it may send a prompt. Nothing is evaluated.
import type { Document } from '../document';
import { TOP_BRANCH } from '../pieces';
import { bindImports } from './import-statements';
import { Scope, type Assignment, type Site } from './scope';
import { namedSink, sinksIn, SINK_HOLDER, type Sink } from './sinks';
import {
  childrenOf,
  codeOf,
  isPython,
  nameOf,
  spanOfNode,
  treeOf,
  type Grammar,
  type SyntaxNode,
} from './syntax';

export interface Module {
  scope: Scope;
  /** Of its functions and classes, by where they start. */
  innerScopes: Map<number, Scope>;
  sinks: Sink[];
}

const FUNCTION =
  /^(?:Function(?:Declaration|Expression|Definition)|ArrowFunction|MethodDeclaration|LambdaExpression)$/;
const CLASS = /^Class(?:Declaration|Definition)$/;
const ASSIGNMENT =
  /^(?:VariableDeclaration|PropertyDeclaration|Assign(?:mentExpression|Statement)|UpdateStatement)$/;
const BRANCHING = /^(?:If|Switch|Try|Match)Statement$/;
const LOOP = /^(?:For|While|Do)Statement$/;
const IMPORT = /^Import(?:Declaration|Statement)$/;
const NAME = /^(?:Variable(?:Definition|Name)|PropertyDefinition)$/;
/** Functions that run once for a program or an object. */
const SET_UP_NAME = /^(?:__init__|constructor|main)$/;
const OWN_MEMBER = /^(?:self|this|cls)\./;
/** A guess, far above what people write. Deeper code is not read. */
export const MOST_DEPTH = 200;

/** Undefined where the file is too broken to be parsed. */
export function moduleOf(document: Document, grammar: Grammar): Module | undefined {
  const tree = treeOf(document, grammar);
  return tree && document.remember('module', () => new ModuleReader(document, tree.topNode).module);
}

/** The one spelling of `self.rules`, `cls.rules` and `this.rules`. */
export function normalName(code: string): string {
  return code.replace(OWN_MEMBER, 'this.');
}

class ModuleReader {
  readonly module: Module;
  private readonly sinkByAssignment = new Map<Assignment, Sink>();
  private readonly functionNames = new Map<Scope, string>();
  /** Assignments to names of an outer scope, which may be declared further down. */
  private readonly outerWrites: [Scope, string][] = [];

  constructor(
    private readonly document: Document,
    top: SyntaxNode,
  ) {
    const scope = new Scope(document, top);
    this.module = { scope, innerScopes: new Map(), sinks: [] };
    this.visitChildren(top, { scope, isOnce: true, branch: TOP_BRANCH }, 0);
    for (const [inner, name] of this.outerWrites)
      inner.parent?.closest((outer) => outer.get(name) !== undefined)?.unsteadyNames.add(name);
  }

  private visitChildren(node: SyntaxNode, site: Site, depth: number): void {
    const isLoop = LOOP.test(node.name);
    const isBranching = isLoop || BRANCHING.test(node.name);
    for (let child = node.firstChild; child && depth < MOST_DEPTH; child = child.nextSibling) {
      const block = isBranching && spanOfNode(child);
      const inner = block && { ...site, block, branch: `${site.branch}${block.start}/` };
      if (isLoop && child.nextSibling?.name === 'in') this.bindUnknown(child, site.scope);
      if (child.firstChild)
        this.visit(child, inner ? { ...inner, isOnce: site.isOnce && !isLoop } : site, depth + 1);
    }
  }

  private visit(node: SyntaxNode, site: Site, depth: number): void {
    const { name } = node;
    if (FUNCTION.test(name) || (name === 'Property' && node.getChild('ParamList')))
      return this.visitFunction(node, site, depth);
    if (CLASS.test(name))
      return this.visitChildren(node, { ...site, scope: this.declare(node, site) }, depth);
    if (IMPORT.test(name)) return bindImports(site.scope, node);
    this.visitChildren(node, site, depth);
    if (ASSIGNMENT.test(name)) this.noteAssignments(node, site);
    else if (name === 'ReturnStatement') this.noteReturn(childrenOf(node)[1], site);
    else if (name === 'ExportDeclaration') this.noteExport(node, site);
    else if (name === 'ScopeStatement') this.noteGlobals(node, site.scope);
    else if (name === 'CallExpression') this.notePush(node, site);
    if (SINK_HOLDER.test(name)) this.module.sinks.push(...sinksIn(node, site));
  }

  private visitFunction(node: SyntaxNode, outer: Site, depth: number): void {
    const scope = this.declare(node, outer);
    for (const parameter of childrenOf(node.getChild('ParamList'))) this.noteParameter(parameter, scope);
    const site = { scope, isOnce: SET_UP_NAME.test(this.functionNames.get(scope) ?? ''), branch: TOP_BRANCH };
    const body = node.lastChild;
    if (!body) return;
    this.visit(body, site, depth + 1);
    if (!/^(?:Block|Body)$/.test(body.name)) this.noteReturn(body, site);
  }

  /** Opens the scope of a function or a class, and binds its name if it has one. */
  private declare(node: SyntaxNode, site: Site): Scope {
    const scope = new Scope(this.document, node, site.scope);
    const isAnonymous = /^(?:ArrowFunction|FunctionExpression|LambdaExpression)$/.test(node.name);
    const named = childrenOf(isAnonymous ? node.parent : node).find(({ name }) => NAME.test(name));
    const name = codeOf(this.document, named);
    this.module.innerScopes.set(node.from, scope);
    this.functionNames.set(scope, name);
    if (!isAnonymous && node.name !== 'Property') {
      const assignment: Assignment = { kind: 'assignment', site, value: node, operator: '=' };
      site.scope.set(site.scope.isClass ? `this.${name}` : name, assignment);
    }
    return scope;
  }

  private noteParameter(node: SyntaxNode, scope: Scope): void {
    const name = codeOf(this.document, node);
    if (/^(?:Equals|AssignOp)$/.test(node.prevSibling?.name ?? '') || /^(?:self|cls)$/.test(name)) return;
    if (node.name === 'ObjectPattern') scope.parameters.push(this.fieldsOf(node).map(([field]) => field));
    else if (NAME.test(node.name)) scope.parameters.push(name);
    this.bindUnknown(node, scope);
  }

  private bindUnknown(node: SyntaxNode, scope: Scope): void {
    const names = NAME.test(node.name)
      ? [codeOf(this.document, node)]
      : this.fieldsOf(node).map(([, name]) => name);
    for (const name of names) scope.set(name, { kind: 'parameter' }, node.to);
  }

  /** Of a pattern such as `{ a, b: c }`. */
  private fieldsOf(pattern: SyntaxNode): [field: string, name: string][] {
    return pattern.getChildren('PatternProperty').map((property) => {
      const name = codeOf(this.document, property.getChild('VariableDefinition'));
      return [nameOf(this.document, property.firstChild), name];
    });
  }

  private noteAssignments(node: SyntaxNode, site: Site): void {
    const children = childrenOf(node).filter(({ name }) => !/^Type(?:Annotation|Def)$/.test(name));
    children.forEach((sign, index) => {
      const [target, value] = [children[index - 1], children[index + 1]];
      if (!target || !value || !/^(?:Equals|AssignOp|UpdateOp)$/.test(sign.name)) return;
      const operator = codeOf(this.document, sign) === '+=' ? '+=' : '=';
      const assignment: Assignment = { kind: 'assignment', site, value, operator };
      if (target.name === 'ObjectPattern')
        for (const [field, name] of this.fieldsOf(target))
          site.scope.set(name, { ...assignment, field }, value.to);
      // In `a, b = pair`, no name gets the whole value.
      else if (node.name === 'AssignStatement' && node.getChild(',')) this.bindUnknown(target, site.scope);
      else this.assign(target, assignment, node.name === 'AssignmentExpression');
    });
  }

  private notePush(call: SyntaxNode, site: Site): void {
    const callee = call.firstChild;
    const list = callee?.name === 'MemberExpression' && callee.firstChild;
    if (!list || !/^(?:push|append)$/.test(codeOf(this.document, callee.lastChild))) return;
    for (const value of childrenOf(call.getChild('ArgList')))
      this.assign(list, { kind: 'assignment', site, value, operator: 'push' }, true);
  }

  private assign(target: SyntaxNode, assignment: Assignment, mayBeOuter: boolean): void {
    const { site, value, operator } = assignment;
    const code = codeOf(this.document, target);
    const name = site.scope.isClass ? `this.${code}` : normalName(code);
    const owner = name.startsWith('this.') ? site.scope.closest(({ isClass }) => isClass) : undefined;
    const scope = owner ?? site.scope;
    const previous = scope.get(name);
    if (previous?.kind === 'assignment') assignment.previous = previous;
    else if (mayBeOuter && !previous) this.outerWrites.push([scope, name]);
    if (owner && previous && !site.isOnce) owner.unsteadyNames.add(name);
    scope.set(name, assignment, value.to);
    if (site.scope.isClass && isPython(this.document.file)) scope.set(code, assignment, value.to);
    if (FUNCTION.test(value.name)) return;
    // An addition grows the prompt that was noted before, which keeps its place.
    const grown = operator !== '=' && assignment.previous && this.sinkByAssignment.get(assignment.previous);
    const sink = grown || namedSink(target, code, value, site);
    if (!sink) return;
    if (!grown) this.module.sinks.push(sink);
    this.sinkByAssignment.set(assignment, Object.assign(sink, { assignment }));
  }

  private noteReturn(value: SyntaxNode | undefined, site: Site): void {
    if (!value) return;
    site.scope.returns.push(value);
    const sink = namedSink(value, this.functionNames.get(site.scope) ?? '', value, site);
    if (sink) this.module.sinks.push({ ...sink, isReturned: true });
  }

  private noteExport(node: SyntaxNode, site: Site): void {
    const [, kind, value] = childrenOf(node);
    if (kind?.name === 'default' && value)
      site.scope.set('default', { kind: 'assignment', site, value, operator: '=' });
    else if (kind?.name === 'ExportGroup' || kind?.name === 'Star') bindImports(site.scope, node);
  }

  private noteGlobals(node: SyntaxNode, scope: Scope): void {
    for (const name of node.getChildren('VariableName'))
      this.outerWrites.push([scope, codeOf(this.document, name)]);
  }
}
