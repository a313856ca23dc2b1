import { isPython, type SyntaxNode } from './syntax';
import type { Scope } from './scope';

const SCRIPT_IMPORT = /^(import|export)\s*(?:type\b)?([^]*?)(?:\bfrom\s*["']([^"']+)["'][^]*)?$/;
const PYTHON_IMPORT = /^(?:from\s+([\w.]+)\s+)?import\b([^]*)/;
const COMMENT = /\/\*[^*]*\*\/|(?:^|\s)(?:\/\/|#).*/g;
const NAME = /([\w$.*]+)(?:\s+as\s+([\w$]+))?/g;

/** Binds the names of an import, or of an export that lists names. */
export function bindImports(scope: Scope, node: SyntaxNode): void {
  const statement = scope.document.text.slice(node.from, node.to).replace(COMMENT, ' ');
  if (isPython(scope.document.file)) bindPython(scope, statement);
  else bindScript(scope, statement);
}

function bindScript(scope: Scope, statement: string): void {
  const [, keyword, clause = '', source] = SCRIPT_IMPORT.exec(statement) ?? [];
  if (keyword === 'import' && source === undefined) return;
  // `export { a as b }` takes a name from the module itself.
  const specifier = source ?? scope.document.file;
  const groupAt = clause.includes('{') ? clause.indexOf('{') : Infinity;
  for (const { 1: name = '', 2: alias, index } of clause.matchAll(NAME)) {
    const field = name === '*' ? undefined : index > groupAt ? name : 'default';
    if (name === '*' && !alias) scope.starImports.push(specifier);
    else if (source ?? alias) scope.set(alias ?? name, { kind: 'import', specifier, field });
  }
}

function bindPython(scope: Scope, statement: string): void {
  const [, source, clause = ''] = PYTHON_IMPORT.exec(statement) ?? [];
  for (const [, name = '', alias] of clause.matchAll(NAME)) {
    if (source === undefined) scope.set(alias ?? name, { kind: 'import', specifier: name });
    else if (name === '*') scope.starImports.push(source);
    else scope.set(alias ?? name, { kind: 'import', specifier: source, field: name });
  }
}
