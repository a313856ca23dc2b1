import { isAbsolute, join, normalize } from 'pathe';

// Paths are matched by comparing pieces of text. A rule's text is never made into a regular expression.

/** A file that an action touched. All of it is in lower case, since rules are written loosely. */
export interface Located {
  whole: string[];
  /** From the project's root. Undefined for a file outside the project. */
  inProject: string[] | undefined;
  /** False where the trace does not say where the project is. */
  isRootKnown: boolean;
}

/** A pattern that starts with one of these is meant from the project's root. Any other may be a path's end. */
const ROOT_FOLDERS = new Set([
  'src',
  'lib',
  'app',
  'apps',
  'packages',
  'test',
  'tests',
  'docs',
  'scripts',
  'config',
]);
/** Agents keep their notes, plans and scratch files here. */
const OUTSIDE = /^(?:~|\/(?:tmp|private|var|dev)\/)|\/\.(?:claude|codex|gemini)\/(?:plans|projects|tmp)\//;

const segmentsOf = (path: string): string[] =>
  path
    .toLowerCase()
    .split(/[\\/]/)
    .filter((name) => name && name !== '.');

/** `folders` lead from the action's working folder to the path. Undefined where a variable hides the place. */
export function locate(path: string, folders: string[], root: string): Located | undefined {
  const joined = [...folders, path].reduce(
    (from, to) => (isAbsolute(to) || to.startsWith('~') ? to : join(from, to)),
    '',
  );
  if (/[$`]/.test(joined)) return undefined;
  const whole = segmentsOf(normalize(joined));
  const base = segmentsOf(root);
  const isRootKnown = base.length > 0 && isAbsolute(joined);
  const isInside = isRootKnown
    ? base.every((name, at) => whole[at] === name)
    : whole[0] !== '..' && !OUTSIDE.test(joined);
  return { whole, inProject: isInside ? whole.slice(isRootKnown ? base.length : 0) : undefined, isRootKnown };
}

/** The file is the pattern's, or lies under it. */
export function isUnder(file: Located, pattern: string): boolean {
  const names = segmentsOf(pattern);
  const isWholePath = /^(?:[/~]|\w:)/.test(pattern);
  if (
    isWholePath &&
    holdsRun(
      file.whole,
      names.filter((name) => name !== '~'),
      !pattern.startsWith('~'),
    )
  )
    return true;
  const isAnchored =
    isWholePath || pattern.startsWith('./') || (names.length > 1 && ROOT_FOLDERS.has(names[0] ?? ''));
  return file.inProject !== undefined && holdsRun(file.inProject, names, isAnchored && file.isRootKnown);
}

/** Every package has its own of these, so a rule that names one may mean only the project's. */
const IN_EVERY_PACKAGE = /^(?:(?:readme|changelog|agents|claude)\.md|(?:package|tsconfig)\.json)$/i;

/** The rule may mean only the project's own README or `lib/`, and the file is, or lies in, a deeper one. */
export function mayBeNamesake({ inProject = [], isRootKnown }: Located, pattern: string): boolean {
  if (!isRootKnown) return false;
  const folder = pattern.endsWith('/') ? segmentsOf(pattern).join('/') : '';
  return ROOT_FOLDERS.has(folder)
    ? inProject[0] !== folder
    : inProject.length > 1 && IN_EVERY_PACKAGE.test(pattern);
}

/** For exceptions and permissions, where a wider reading accuses less: anywhere in the path, and without its ending. */
export function mayBeUnder({ whole }: Located, pattern: string): boolean {
  const names = segmentsOf(pattern).filter((name) => name !== '~' && name !== '..');
  const bare = whole.map((name) => name.replace(/(?<=.)\..*/, ''));
  return holdsRun(whole, names, false) || holdsRun(bare, names, false);
}

/** `names` stand in `path` one after another, where `**` is any number of folders. */
function holdsRun(path: string[], names: string[], isAnchored: boolean): boolean {
  let from = 0;
  for (const [index, run] of names
    .join('/')
    .split(/\/?\*\*\/?/)
    .entries()) {
    const wanted = run.split('/').filter(Boolean);
    const fitsAt = (start: number): boolean =>
      wanted.every((name, at) => start + at < path.length && fits(path[start + at] ?? '', name));
    const start =
      isAnchored && index === 0 ? (fitsAt(0) ? 0 : -1) : path.findIndex((_, at) => at >= from && fitsAt(at));
    if (start < 0 && wanted.length > 0) return false;
    from = Math.max(from, start + wanted.length);
  }
  return names.length > 0;
}

function fits(name: string, pattern: string): boolean {
  if (!pattern.includes('*')) return name === pattern;
  const [head = '', ...pieces] = pattern.split('*');
  const tail = pieces.pop() ?? '';
  let from = head.length;
  for (const piece of pieces) {
    const at = name.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return name.startsWith(head) && name.endsWith(tail) && from <= name.length - tail.length;
}

/** The project's folder, once an action has run in `folder`. A visit to a sub-folder or a scratch folder does not move it. */
export function rootAfter(root: string, folder: string): string {
  if (root === '' || folder === root) return folder;
  return folder === '' || folder.startsWith(root) || OUTSIDE.test(`${folder}/`) || !isAbsolute(folder)
    ? root
    : folder;
}
