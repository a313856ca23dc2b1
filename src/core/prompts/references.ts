// The paths and package scripts that an instruction file names as if they were there.
import { countWhile } from '../basics/count-while';
import { spanTester, type Document, type Located, type Span } from './document';
import { frontMatterOf } from './front-matter';
import { outlineOf } from './markdown';

export interface Reference extends Located {
  kind: 'path' | 'link' | 'script';
  target: string;
  /** For a script: the folder that the command changes to first. */
  folder?: string;
}

/** Placeholders in brackets, globs and addresses hold other characters, or stand beside them. */
const PATH =
  /(?<=^|[\s`("'*])(?<!\*[^\s*]*\*\*?\/?)(?:\.{1,2}\/)*\.?[\w-][\w.-]*(?:\/[\w.-]+)+\/?(?=$|[\s`)"',;:#]|\*\*\s)/gm;
const LINK = /\]\(((?![a-z]+:|[/#~])[\w./-]+)(?:#[^()\s]*)?\)/gi;
/** Without `run`, the word may be a command of the package manager or an installed program, unless it has a colon. */
const SCRIPT =
  /\b(?:(?:npm|pnpm|yarn|bun) run |(?:pnpm|yarn) (?=[\w-]+:))([a-z][\w:-]*\w)(?=$|[\s`)"',;]|\.\s)/gim;
const CHANGE_OF_FOLDER = /\bcd (\S+)[^]*$/;
const OTHER_PACKAGE = /\s(?:-[wCFr]|--(?:workspaces?|prefix|filter|dir|cwd|recursive|if-present))\b/;
/** Other words with a slash are branches, routes, models and packages. */
const FOLDER = /\/$|^(?:src|lib|apps|packages|services)\//;
export const EXTENSION = /[\w-]\.[a-z][a-z\d]{0,7}$/i;

const PLACEHOLDER =
  /(?:^|[/_.:-])(?:foo|bar|baz|xxx?|xyz|abc|x|n|my|your|some|new|name|example|sample|specific|path|file(?:name)?|feature|component|module|yyyy)(?:$|[/_.:-])|\.\.\./i;
const CAPITAL_PLACEHOLDER = /(?:^|\/)(?:(?:My|Your|Some|New)[A-Z]|[A-Z_]{3,}\/)|Name(?:$|[/.])/;
/** What a build, a tool or a person's own set-up writes, whether or not an ignore file says so. */
const GENERATED =
  /(?:^|\/)(?:\.?(?:dist|build|out|output|target|bin|obj|coverage|te?mp|cache|logs?|generated|venv|env|next|git)|node_modules)(?:$|\/)|\.(?:env|local|log|db|lock|csv|jsonl)\b/;
/** Such words make it an example, something still to be made, or something that is known to be missing. */
const NOT_A_CLAIM =
  /\b(?:e\.g|examples?|such as|like|for instance|creat\w*|generat\w*|writ(?:e|es|ten|ing)|sav(?:e|es|ed)|outputs?|produc\w*|add(?:ed)? (?:an?|to)|new|if|optional\w*|not|no|never|don['’]t|instead|remov\w*|delet\w*|renam\w*|mov\w*|former\w*|previous\w*|old|legacy|was|were|\w*ignored?|will|would|planned|future|todo|repo(?:sitory)?)\b|❌/i;
const EXAMPLE_TITLE = /\b(?:examples?|samples?|templates?|output|format|bad|wrong)\b/i;
/** A guess: how far a sentence reaches on each side of a path. */
const SENTENCE_CHARS = 200;

export function referencesIn(document: Document): Reference[] {
  return document.remember('references', () => {
    const { code, comments } = outlineOf(document);
    const blocks = code.filter(
      (span) => !/^`{1,2}[^`]/.test(document.text.slice(span.start, span.start + 3)),
    );
    const links = outside(code, matchesOf(document, LINK, 'link'));
    // A path in a code block is mostly part of an example, while a command there is meant to be run.
    const paths = outside(links, outside(blocks, matchesOf(document, PATH, 'path')));
    const isInCode = spanTester(code);
    const named = paths.filter(
      ({ start, target }) => EXTENSION.test(target) || (isInCode(start) && FOLDER.test(target)),
    );
    const scripts = matchesOf(document, SCRIPT, 'script').flatMap(
      (script) => withFolder(script, blocks) ?? [],
    );
    return [links, named, scripts].flatMap((own) => outside(comments, own)).filter(isClaim);
  });
}

function matchesOf(document: Document, pattern: RegExp, kind: Reference['kind']): Reference[] {
  const { bodyStart } = frontMatterOf(document);
  return [...document.text.matchAll(pattern)].flatMap(({ 0: whole, 1: written = whole, index }) => {
    const target = written.replace(/(?<=\w)\.$/, '');
    const start = index + whole.lastIndexOf(written);
    return index < bodyStart ? [] : { document, start, end: start + target.length, kind, target };
  });
}

function outside(spans: Span[], references: Reference[]): Reference[] {
  const isInside = spanTester(spans);
  return references.filter(({ start }) => !isInside(start));
}

/** Undefined where the command picks another package by an option. */
function withFolder(script: Reference, blocks: Span[]): Reference | undefined {
  const { document, start, end } = script;
  const line = document.lineAt(start);
  if (
    OTHER_PACKAGE.test(
      document.text.slice(end, Math.min(line.end, end + SENTENCE_CHARS)).split(/ -- |`/)[0] ?? '',
    )
  )
    return undefined;
  const block = blocks[countWhile(blocks, (own) => own.end <= start)];
  const from = block && block.start <= start ? block.start : line.start;
  const before = document.text.slice(Math.max(from, start - 10 * SENTENCE_CHARS), start);
  return { ...script, folder: CHANGE_OF_FOLDER.exec(before)?.[1] };
}

function isClaim({ document, start, end, target, kind }: Reference): boolean {
  if (
    PLACEHOLDER.test(target) ||
    CAPITAL_PLACEHOLDER.test(target) ||
    (kind !== 'script' && GENERATED.test(target))
  )
    return false;
  const { headings } = outlineOf(document);
  if (
    EXAMPLE_TITLE.test(headings[countWhile(headings, (heading) => heading.start <= start) - 1]?.title ?? '')
  )
    return false;
  const line = document.lineAt(start);
  const before =
    document.text
      .slice(Math.max(line.start, start - SENTENCE_CHARS), start)
      .split(/(?<!e\.g)[.!?] /)
      .at(-1) ?? '';
  const [after = ''] = document.text.slice(end, Math.min(line.end, end + SENTENCE_CHARS)).split(/[.!?] /);
  // A command's comment says what it does, such as "# Generate the types".
  const words = kind === 'script' ? before : `${leadInOf(line)} ${before}${kind === 'link' ? '' : after}`;
  return !NOT_A_CLAIM.test(words.replace(/`[^`]*`|\S*\/\S*/g, (own) => (own.includes(' ') ? own : '')));
}

/** The line that introduces a list, such as "Examples:". */
function leadInOf({ document, start, end }: Located): string {
  const isItem = (line: string): boolean => /^\s*(?:[-*+]|\d+\.)\s/.test(line);
  if (!isItem(document.slice({ start, end: Math.min(end, start + SENTENCE_CHARS) }))) return '';
  const earlier = document.text.slice(Math.max(0, start - 5 * SENTENCE_CHARS), start).split('\n');
  const line = earlier.findLast((own) => own.trim() && (!isItem(own) || /:\**$/.test(own))) ?? '';
  return /:\**$/.test(line) ? line : '';
}
