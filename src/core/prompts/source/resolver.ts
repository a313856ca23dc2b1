// Follows a name to the expression behind it: through scopes, fields, arguments and imports.
import { remember } from '../../basics/remember';
import type { Document, Located } from '../document';
import type { PromptPart } from '../pieces';
import type { Workspace } from '../workspace';
import { moduleOf, normalName } from './module';
import { importedFile, TEXT_FILE } from './module-files';
import type { Assignment, Binding, Import, Scope } from './scope';
import {
  argumentsOf,
  childrenOf,
  codeOf,
  entriesOf,
  isPython,
  nameOf,
  type Grammar,
  type SyntaxNode,
} from './syntax';

/** A scope as one call sees it. */
export interface Frame {
  scope: Scope;
  /** The arguments, by the name of their parameter. */
  given: ReadonlyMap<string, Definition | undefined>;
  /** What has been worked out in it, by the statement or by the span of an expression. */
  values: Map<Assignment | string, PromptPart[]>;
}

export interface Expression {
  node: SyntaxNode;
  frame: Frame;
}

/** The expression behind a name. A whole module is its top node. */
export interface Definition extends Expression {
  isOnce?: boolean;
  assignment?: Assignment;
  /** Set where the name stands for a text file that is imported. */
  textFile?: Document;
}

/** What the parts of the evaluator need of it. */
export interface Evaluation {
  resolver: Resolver;
  evaluate(node: SyntaxNode, frame: Frame): PromptPart[];
}

const WRAPPER = /^(?:Parenthesized|Await|Postfix)Expression$/;
const NAME = /^(?:VariableName|PropertyDefinition)$/;
/** A guess, far above real chains of aliases and re-exports. It also ends a cycle. */
const MOST_HOPS = 100;

export class Resolver {
  private readonly plainFrames = new Map<Scope, Frame>();
  private hopsLeft = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly grammar: Grammar,
  ) {}

  /** For a scope whose arguments are not known. */
  frameOf(scope: Scope): Frame {
    return remember(this.plainFrames, scope, () => ({ scope, given: new Map(), values: new Map() }));
  }

  /** One step: what a name or a field was given. */
  definitionOf(expression: Expression): Definition | undefined {
    this.hopsLeft = MOST_HOPS;
    return this.step(expression);
  }

  /** All steps: the first expression that is more than a name. */
  originOf(expression: Expression): Definition {
    this.hopsLeft = MOST_HOPS;
    return this.follow(expression);
  }

  /** The function that a call runs, with its arguments. Undefined where the workspace does not hold it. */
  enter(call: Expression): Frame | undefined {
    const { node, frame } = call;
    const scope = node.firstChild && this.scopeOf(this.originOf({ node: node.firstChild, frame }));
    if (!scope || scope.isClass) return undefined;
    const keywords = entriesOf(node.getChild('ArgList')).map(
      ({ key, value }) => [codeOf(frame.scope.document, key), { node: value, frame }] as const,
    );
    const given = new Map<string, Definition | undefined>(keywords);
    argumentsOf(node).forEach((value, index) => {
      const [parameter = [], argument] = [scope.parameters[index], { node: value, frame }];
      if (typeof parameter === 'string') given.set(parameter, argument);
      else for (const field of parameter) given.set(field, this.fieldOf(this.originOf(argument), field));
    });
    return given.size > 0 ? { scope, given, values: new Map() } : this.frameOf(scope);
  }

  private follow(definition: Definition): Definition {
    const next = this.step(definition);
    return next ? this.follow({ ...next, isOnce: next.isOnce || definition.isOnce }) : definition;
  }

  private step({ node, frame }: Expression): Definition | undefined {
    if (this.hopsLeft-- <= 0) return undefined;
    const { document } = frame.scope;
    if (NAME.test(node.name)) return this.lookUp(codeOf(document, node), frame, node.from);
    const inner = innerOf(document, node);
    if (inner) return { node: inner, frame };
    if (node.name === 'CallExpression' && codeOf(document, node.firstChild) === 'require')
      return this.imported(frame, { kind: 'import', specifier: nameOf(document, argumentsOf(node)[0]) });
    const [holder, key] = node.name === 'MemberExpression' ? childrenOf(node) : [];
    if (!holder || key?.name === 'VariableName') return undefined;
    return (
      this.lookUp(normalName(codeOf(document, node)), frame, node.from) ??
      this.fieldOf(this.follow({ node: holder, frame }), nameOf(document, key))
    );
  }

  private lookUp(name: string, frame: Frame, offset: number): Definition | undefined {
    const own = frame.scope.get(name, offset);
    if (own) return this.bound(name, own, frame);
    const scope = frame.scope.parent?.closest((outer) => outer.get(name) !== undefined);
    const binding = scope?.get(name);
    if (scope && binding) {
      // A member that this very method has set holds what the call was given.
      const isOwn = binding.kind === 'assignment' && binding.site.scope === frame.scope;
      if (isOwn) return this.bound(name, scope.get(name, offset) ?? { kind: 'parameter' }, frame);
      return scope.unsteadyNames.has(name) ? undefined : this.bound(name, binding, this.frameOf(scope));
    }
    const top = frame.scope.closest(({ parent }) => !parent);
    return top && isPython(top.document.file) ? this.starImported(top, name) : undefined;
  }

  private bound(name: string, binding: Binding, frame: Frame): Definition | undefined {
    if (binding.kind === 'parameter') return frame.given.get(name);
    if (binding.kind === 'import') return this.imported(frame, binding);
    const { site, value, field } = binding;
    const own = site.scope === frame.scope ? frame : this.frameOf(site.scope);
    const definition = { node: value, frame: own, isOnce: site.isOnce };
    return field ? this.fieldOf(this.follow(definition), field) : { ...definition, assignment: binding };
  }

  private fieldOf(holder: Definition, name: string): Definition | undefined {
    const { node, frame, isOnce } = holder;
    if (!node.parent) return this.exported(frame.scope, name);
    if (/^(?:Object|Dictionary)Expression$/.test(node.name)) {
      const entry = entriesOf(node).findLast(({ key }) => nameOf(frame.scope.document, key) === name);
      return entry && { node: entry.value, frame, isOnce };
    }
    // An instance has the members of its class.
    const maker = /^(?:New|Call)Expression$/.test(node.name) && childrenOf(node).at(-2);
    const scope = this.scopeOf(maker ? this.follow({ node: maker, frame }) : holder);
    return scope?.isClass ? this.exported(scope, `this.${name}`) : undefined;
  }

  private exported(scope: Scope, name: string): Definition | undefined {
    const binding = scope.get(name) ?? scope.get(`exports.${name}`) ?? scope.get(`module.exports.${name}`);
    if (scope.unsteadyNames.has(name)) return undefined;
    return binding ? this.bound(name, binding, this.frameOf(scope)) : this.starImported(scope, name);
  }

  private starImported(scope: Scope, field: string): Definition | undefined {
    for (const specifier of scope.starImports) {
      const found = this.imported(this.frameOf(scope), { kind: 'import', specifier, field });
      if (found) return found;
    }
    return undefined;
  }

  private imported(frame: Frame, { specifier, field }: Import): Definition | undefined {
    if (this.hopsLeft-- <= 0) return undefined;
    const { document: importer, node } = frame.scope;
    // In `from . import texts`, the name may be a file of its own.
    const inner = field && isPython(importer.file) && `${specifier.replace(/[^.]$/, '$&.')}${field}`;
    const file = inner ? importedFile(this.workspace, importer, inner) : undefined;
    const document = file ?? importedFile(this.workspace, importer, specifier);
    if (document && TEXT_FILE.test(document.file)) return { node, frame, textFile: document };
    const scope = document && moduleOf(document, this.grammar)?.scope;
    if (!scope) return undefined;
    return field && !file ? this.exported(scope, field) : { node: scope.node, frame: this.frameOf(scope) };
  }

  private scopeOf({ node, frame }: Expression): Scope | undefined {
    const scope = moduleOf(frame.scope.document, this.grammar)?.innerScopes.get(node.from);
    return scope?.node.to === node.to && node.parent ? scope : undefined;
  }
}

export function placeOf({ node, frame }: Expression): Located {
  return { document: frame.scope.document, start: node.from, end: node.to };
}

/** What brackets, `await`, `!` or a type's name are wrapped around. */
export function innerOf(document: Document, node: SyntaxNode): SyntaxNode | undefined {
  if (node.name !== 'BinaryExpression' && !WRAPPER.test(node.name)) return undefined;
  const [first, second] = childrenOf(node);
  if (node.name === 'BinaryExpression')
    return /^(?:as|satisfies)$/.test(codeOf(document, second)) ? first : undefined;
  return node.name === 'AwaitExpression' ? second : first;
}
