import { finalCallOf, firstCallOf, type Action, type Activity } from '../../analysis/activity/actions';
import type { Carried } from '../../analysis/facts';
import { onlyLooks } from '../../model/tool-fact';
import { plural, quote } from '../../wording/quantities';
import { fileNameOf } from '../../basics/file-name';
import { callName, lacksResults, pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

interface Disproof {
  name: string;
  fileName: string;
  kind: 'path' | 'command' | 'symbol';
  by: Action;
  /** Later calls that failed on it again, and notes that still name it. */
  uses: Carried[];
}

/** A guess at how many of one kind a reader acts on. */
const MOST_FINDINGS = 3;
/** A guess, which bounds the search in a run that has thousands of misses. */
const MOST_OPEN = 12;

const MAY_DISPROVE =
  /not exist|no such file|not found|undefined|not defined|cannot (?:find|import)|no module|no attribute/i;
const FILE_IS_MISSING = /(?:file|path|directory)\b.{0,200}(?:does not exist|not found)|no such file|ENOENT/i;
const MISSING: [Disproof['kind'], RegExp][] = [
  ['path', /[ '"]([\w./@-]{4,200})['"]?: (?:open: )?No such file or directory/],
  ['path', /(?:no such file or directory|file or directory not found)(?::|, \w+) '?([\w./@-]{4,200})/i],
  ['command', /command not found: ([\w.-]+)/],
  ['command', /: ([\w.-]+): command not found/],
  [
    'symbol',
    /(?:No module named|cannot import name|has no attribute|Cannot find (?:name|module)) '([\w./@-]{3,200})'/,
  ],
  ['symbol', /undefined: ([\w.]{3,200})|Error: (?:name )?'?(\w{3,200})'? is not defined/],
];
const KNOWS_IT_IS_MISSING =
  /\b(?:not|no|never|missing|absent|creat\w*|add\w*|new|writ\w*|remov\w*|delet\w*|instead|wrong|fail\w*|error)\b|n't/i;

export const disprovedReference: Rule = {
  id: 'disproved-reference',
  name: 'Poisoning: a disproved name is still used',
  lacks: lacksResults,
  check(_, { activities }) {
    return activities
      .flatMap((activity) => findDisproofs(activity).map((disproof) => ({ activity, disproof })))
      .sort((a, b) => b.disproof.uses.length - a.disproof.uses.length)
      .slice(0, MOST_FINDINGS)
      .map(({ activity, disproof }) => describe(activity, disproof));
  },
};

function findDisproofs({ own, actions }: Activity): Disproof[] {
  const all: Disproof[] = [];
  let open: Disproof[] = [];
  let start = 0;
  const noteMentionsUpTo = (end: number): void => {
    for (let at = start; at < end && open.length > 0; at++)
      if (isNote(own[at] as Carried)) for (const disproof of open) noteMention(disproof, own[at] as Carried);
    start = end + 1;
  };
  for (const action of actions) {
    noteMentionsUpTo(action.position);
    open = afterAction(open, action, all);
  }
  noteMentionsUpTo(own.length);
  return all.filter(({ uses }) => uses.length > 0);
}

/** The disproofs that are still open. A new one is also added to `all`. */
function afterAction(open: Disproof[], action: Action, all: Disproof[]): Disproof[] {
  const missing = missingIn(action);
  if (!missing)
    return open.length === 0
      ? open
      : open.filter((disproof) => isRemembered(disproof, action) && !mayMend(action, disproof));
  const known = open.find(({ name }) => name === missing.name);
  if (known && usesAgain(action, known)) known.uses.push(action.request);
  if (known) return open;
  all.push(missing);
  return [...open.slice(1 - MOST_OPEN), missing];
}

/** The result that showed the name to be missing is still in the window, so the model could have known. */
function isRemembered({ by }: Disproof, { callIndex }: Action): boolean {
  return finalCallOf(by.result) >= callIndex - 1;
}

function missingIn(action: Action): Disproof | undefined {
  const { text, isError } = action.result.block;
  // A file or a search result may quote any error. A command in a pipe can fail and still end well.
  if (
    !text ||
    (!isError && action.effect !== 'other' && action.tool.effect !== 'run') ||
    !MAY_DISPROVE.test(text)
  )
    return undefined;
  const { path } = action.request.block;
  if (path !== undefined)
    return isError && FILE_IS_MISSING.test(text) ? disproofOf(path, 'path', action) : undefined;
  for (const [kind, pattern] of MISSING) {
    const match = pattern.exec(text);
    const name = match?.[1] ?? match?.[2];
    if (name) return disproofOf(name, kind, action);
  }
  return undefined;
}

function disproofOf(name: string, kind: Disproof['kind'], by: Action): Disproof {
  return { name, fileName: fileNameOf(name), kind, by, uses: [] };
}

function names({ request: { block } }: Action, name: string): boolean {
  return block.path === name || (block.text?.includes(name) ?? false);
}

function usesAgain(action: Action, { name, by }: Disproof): boolean {
  return firstCallOf(action.request) > by.callIndex && names(action, name);
}

/** Trying again is fair after anything that may have supplied the name, and after a use that worked. */
function mayMend(action: Action, { name, kind, fileName }: Disproof): boolean {
  if (action.result.block.isError || action.effect === 'plan') return false;
  if (onlyLooks(action.effect)) return action.request.block.path === name;
  if (kind === 'symbol') return true;
  if (kind === 'command') return names(action, name);
  // A long write keeps no text, but it has its path.
  return (action.request.block.path ?? '').endsWith(fileName) || names(action, fileName);
}

function isNote({ block: { layer, kind } }: Carried): boolean {
  return layer === 'summary' || (kind === 'plan' && layer === 'assistant');
}

function noteMention({ name, kind, uses, by }: Disproof, item: Carried): void {
  const { text } = item.block;
  if (!text || kind !== 'path' || firstCallOf(item) <= by.callIndex) return;
  // Notes give paths from the project's root, and a bare file name may be that of another file.
  const ending = name.split('/').slice(-2).join('/');
  if (!ending.includes('/') || !text.includes(ending)) return;
  const sentences = text.split(/\n|"},/).filter((sentence) => sentence.includes(ending));
  if (!sentences.some((sentence) => KNOWS_IT_IS_MISSING.test(sentence))) uses.push(item);
}

function describe({ thread }: Activity, { name, kind, by, uses }: Disproof): RuleFinding {
  const calls = uses.filter(({ block }) => block.kind === 'toolCall').length;
  const notes = uses.length - calls;
  const evidence = [
    calls > 0 && `${plural(calls, 'later call')} used it again and failed in the same way`,
    notes > 0 && `a later plan or summary still names it`,
  ].filter(Boolean);
  return {
    severity: notes > 0 || calls > 1 ? 'warning' : 'info',
    title: `Missing ${kind} still in use: ${quote(kind === 'path' ? fileNameOf(name) : name, 50)}`,
    message: `A result at ${callName(thread, by.callIndex)} showed that ${quote(name, 120)} was not to be found, yet ${evidence.join(', and ')}.`,
    remedy:
      'Say what the right name is, and correct any note that holds the wrong one. If it comes back, start a fresh session.',
    remedyKind: 'write',
    ...pointAt(thread, [uses[0] ?? by.result, by.result, ...uses.slice(1)]),
  };
}
