import { dirname } from 'pathe';
import { pathFrom } from '../disk';
import { spanTester, type Document, type Located } from '../document';
import { frontMatterOf } from '../front-matter';
import { outlineOf } from '../markdown';
import type { Refusal } from './listing';
import type { FailedImport, Load, Part } from './load';

/** No client nests imports deeper, and no setting can ask for it. */
export const MOST_IMPORT_DEPTH = 16;

export interface ImportRules {
  depth: number;
  /** As in Gemini CLI: every mention is an import, up to the next space, and only backticks protect it. */
  isLiteral?: boolean;
  /** Where the client imports from nowhere else. */
  isWithinRepository?: boolean;
  /** Why the client passes over a file, whether it is imported or not. */
  refusal?: (part: Part) => Refusal | undefined;
}

interface Mention extends Located {
  target: string;
}

const MENTION = /(?<=^|\s)@((?:\\ |\S)+)/g;
/** Other clients parse the Markdown, so bold or italic text may be a mention too. */
const MARKED_MENTION = /(?<=(?:^|\s)[*_]{0,2})@((?:\\ |\S)+)/g;
const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|pdf)$/i;
const TRAILING_MARKS = /(?<![.,;:!?)\]*_"'])[.,;:!?)\]*_"']+$/;
/** Most other mentions are packages, aliases and people. */
const FILE_LIKE = /^(?:\.{1,2}|~)\/.|^[^/].*\.(?:md|mdc|markdown|txt|rst)$|^[\w.-]+\.(?:json|ya?ml|toml)$/i;

/** Adds a part, and after it all that it imports. */
export function addWithImports(load: Load, part: Part | undefined, rules: ImportRules, depth = 0): void {
  if (!part) return;
  const refusal = rules.refusal?.(part);
  if (refusal) load.skip({ document: part.document, ...refusal });
  else if (load.add(part)) addImports(load, part, rules, depth);
}

export function addImports(load: Load, part: Part, rules: ImportRules, depth = 0): void {
  const { workspace } = load;
  for (const mention of mentionsIn(part.document, rules.isLiteral === true)) {
    const path = pathOf(load, part, mention.target);
    const fail = (cause: FailedImport['cause']): unknown =>
      load.failedImports.push({ ...mention, path, cause });
    if (!workspace.mayReach(part.path, path)) {
      if (FILE_LIKE.test(mention.target) || workspace.kindOf(path)) fail('untrusted');
    } else if (!workspace.kindOf(path)) {
      const cause = causeOfMiss(load, part, mention.target, rules);
      if (cause) fail(cause);
    } else if (rules.isWithinRepository && part.scope !== null && !path.startsWith(workspace.root)) {
      fail('unsupported');
    } else if (!NOT_TEXT.test(path)) {
      const imported = load.partAt(path, 'import', part.scope, part.extent);
      if (!imported || load.has(imported.document)) continue;
      const note = `imported by ${workspace.show(part.path)}`;
      if (depth >= Math.min(rules.depth, MOST_IMPORT_DEPTH)) fail('depth');
      else addWithImports(load, { ...imported, note, importer: part.document }, rules, depth + 1);
    }
  }
}

/** For a client that expands nothing: the lines that hold an import and no more. */
export function noteUnexpandedImports(load: Load, part: Part): void {
  for (const mention of mentionsIn(part.document, false)) {
    const line = part.document.slice(part.document.lineAt(mention.start)).trim();
    if (line === `@${mention.target}` && FILE_LIKE.test(mention.target))
      load.failedImports.push({ ...mention, path: pathOf(load, part, mention.target), cause: 'unsupported' });
  }
}

function pathOf({ workspace }: Load, { document }: Part, target: string): string {
  return target.startsWith('~/')
    ? pathFrom(workspace.home, target.slice(2))
    : pathFrom(dirname(document.file), target);
}

function causeOfMiss(
  load: Load,
  part: Part,
  target: string,
  rules: ImportRules,
): FailedImport['cause'] | undefined {
  if (!rules.isLiteral) return isFileLike(load, part, target) ? 'missing' : undefined;
  const bare = withoutTrailingMarks(target);
  if (load.workspace.kindOf(pathOf(load, part, bare)) === 'file') return 'punctuation';
  return isFileLike(load, part, bare) ? 'missing' : 'word';
}

/** `@src/gone.ts` starts in a folder that is there, which `@scope/package.js` seldom does. */
function isFileLike(load: Load, part: Part, target: string): boolean {
  const folder = /^([\w.-]+)\/.*\.[a-z]\w{0,7}$/i.exec(target)?.[1];
  return (
    FILE_LIKE.test(target) || (!!folder && load.workspace.kindOf(pathOf(load, part, folder)) === 'folder')
  );
}

export function withoutTrailingMarks(target: string): string {
  return target.replace(TRAILING_MARKS, '');
}

function mentionsIn(document: Document, isLiteral: boolean): Mention[] {
  return document.remember(`mentions ${isLiteral}`, () => {
    const { bodyStart } = frontMatterOf(document);
    const matches = [...document.text.matchAll(isLiteral ? MENTION : MARKED_MENTION)].filter(
      ({ index }) => index >= bodyStart,
    );
    // Only Markdown imports further files. In source code, an @ starts a decorator.
    if (matches.length === 0 || !/\.(?:mdc?|markdown|txt)$/i.test(document.file)) return [];
    const { code, comments } = outlineOf(document);
    const isInCode = spanTester(isLiteral ? code.filter(({ start }) => document.text[start] === '`') : code);
    const isInComment = spanTester(isLiteral ? [] : comments);
    return matches.flatMap(({ 1: written = '', index }) => {
      const kept = isLiteral ? written : withoutTrailingMarks(written);
      const target = isLiteral ? kept : kept.replace(/#.*/, '').replaceAll('\\ ', ' ');
      const isImport =
        (isLiteral ? /^[./a-z]/i : /^[^@]/).test(target) && !isInCode(index) && !isInComment(index);
      return isImport ? { document, start: index, end: index + 1 + kept.length, target } : [];
    });
  });
}
