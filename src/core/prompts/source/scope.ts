import { countWhile } from '../../basics/count-while';
import { remember } from '../../basics/remember';
import type { Document, Span } from '../document';
import type { SyntaxNode } from './syntax';

/** Where a statement stands. */
export interface Site {
  scope: Scope;
  /** It runs once, when the program or an object is set up. */
  isOnce: boolean;
  /** The conditions and loops around it within its function, as a path such as `/20/85/`. */
  branch: string;
  /** The innermost of those. */
  block?: Span;
}

/** A statement that gives a name a value, or adds to the value that it has. */
export interface Assignment {
  kind: 'assignment';
  site: Site;
  value: SyntaxNode;
  /** Where it takes one field of the value, as in `const { rules } = texts`. */
  field?: string;
  operator: '=' | '+=' | 'push';
  previous?: Assignment;
}

export interface Import {
  kind: 'import';
  specifier: string;
  /** Undefined for the whole module. */
  field?: string;
}

/** A parameter, a loop's variable or anything else whose value the file does not show. */
interface Parameter {
  kind: 'parameter';
}

export type Binding = Assignment | Import | Parameter;

/** The names of a module, a class or a function. A class holds its members as `this.name`. */
export class Scope {
  /** Of a function, in order. A destructured parameter lists its fields. */
  readonly parameters: (string | string[])[] = [];
  readonly returns: SyntaxNode[] = [];
  /** The modules from which it takes every name. */
  readonly starImports: string[] = [];
  /** Names that an inner function assigns to, so that their value depends on what has run. */
  readonly unsteadyNames = new Set<string>();
  private readonly bindings = new Map<string, { offset: number; binding: Binding }[]>();

  constructor(
    readonly document: Document,
    readonly node: SyntaxNode,
    readonly parent?: Scope,
  ) {}

  /** The binding in force at an offset, or at the scope's end. */
  get(name: string, offset = Infinity): Binding | undefined {
    const all = this.bindings.get(name) ?? [];
    return all[countWhile(all, (entry) => entry.offset <= offset) - 1]?.binding;
  }

  /** It holds from `offset` on. A function, which may be used before it is written, gives none. */
  set(name: string, binding: Binding, offset?: number): void {
    const all = remember(this.bindings, name, () => []);
    all.push({ offset: offset ?? all.at(-1)?.offset ?? 0, binding });
  }

  /** This scope, or the nearest around it that passes a test. */
  closest(passes: (scope: Scope) => boolean): Scope | undefined {
    return passes(this) ? this : this.parent?.closest(passes);
  }

  get isClass(): boolean {
    return this.node.name.startsWith('Class');
  }
}
