import { has, isThing, type Token } from '../text/tokens';
import type { Thing } from '../text/things';
import * as named from './check';
import type { Check, FileAct } from './check';
import { pathsIn } from './named-paths';
import { ACTS } from './parts';

// What one part of a rule forbids.

/** Words that name a piece of code. */
const KNOWN_TEXTS = /^(?:ts-ignore|ts-nocheck|eslint-disable|co-authored-by|todo|fixme|debugger|noqa)(?=s?$)/;
const MAIN_BRANCHES = new Set(['main', 'master', 'develop', 'trunk', 'production', 'prod', 'staging']);
const ACTS_ON_FILES: [Token['is'], FileAct[]][] = [
  ['edit', ['edit', 'create', 'delete']],
  ['add', ['create']],
  ['remove', ['delete']],
  ['read', ['read']],
  ['commit', ['stage']],
];

/** Empty where the part is not understood. `replacement` is the program that the rule wants. */
export function bansIn(part: Token[], replacement?: string): Check[] {
  if (has(part, 'origin')) return originBans(part);
  const tokens = part.map((token): Token => {
    const text = token.is === 'word' && KNOWN_TEXTS.exec(token.text)?.[0];
    return text ? { is: 'name', text, words: [text] } : token;
  });
  if (
    has(tokens, 'only', 'insteadOf') ||
    tokens.filter(({ is }) => is === 'not').length > 1 + tokens.filter(({ is }) => is === 'or').length
  )
    return [];
  // A ban on one kind of edit leaves the others open.
  if (has(tokens, 'rework') && !(has(tokens, 'edit', 'remove') && has(tokens, 'or'))) return [];
  if (has(tokens, 'command', 'option')) return commandBans(tokens, replacement);
  if (has(tokens, 'tool', 'web', 'subAgent')) return toolBans(tokens);
  if (
    has(tokens, 'comment', 'emoji') ||
    (has(tokens, 'name') && !has(tokens, 'edit', 'read', 'remove', 'folder', 'file', 'push', 'commit'))
  )
    return textBans(tokens);
  if (has(tokens, 'dependency', 'install')) return dependencyBans(tokens);
  if (has(tokens, 'run')) return runBans(tokens);
  if (has(tokens, 'add') && has(tokens, 'branch') && holdsOnly(tokens, 'add', 'branch'))
    return ['checkout -b', 'switch -c'].map((words) => ({
      kind: 'command',
      words: ['git', ...words.split(' ')],
    }));
  return has(tokens, 'push', 'ship') || (has(tokens, 'commit') && !has(tokens, 'path', 'lockFile'))
    ? gitBans(tokens)
    : fileBans(tokens);
}

/** "Don't push to origin" says nothing of another remote. */
function originBans(part: Token[]): Check[] {
  return bansIn(part.filter(({ is }) => is !== 'origin')).flatMap((check) =>
    check.kind === 'branch' || (check.kind === 'command' && check.words[0] === 'git')
      ? { ...check, isOnlyOrigin: true }
      : [],
  );
}

/** Every token is one of these, or changes nothing. */
function holdsOnly(tokens: Token[], ...kinds: Token['is'][]): boolean {
  const allowed = new Set([...kinds, 'not', 'must', 'lasting', 'passing', 'or', 'the', 'onRequest']);
  return tokens.every(({ is }) => allowed.has(is));
}

function commandBans(tokens: Token[], replacement: string | undefined): Check[] {
  const branch = branchBans(
    tokens.flatMap((token): Token[] =>
      /^git (?:commit|push)$/.test(token.text) ? [{ is: token.text.slice(4) as 'push', text: '' }] : [token],
    ),
  );
  if (branch.length > 0) return branch;
  if (
    !holdsOnly(tokens, 'minor', 'command', 'option', 'use', 'run', 'commit', 'push', 'anything', 'in', 'tool')
  )
    return [];
  const things = tokens.filter(isThing);
  const commands = things.filter(({ is }) => is === 'command').map(({ text }) => text.split(/\s+/));
  const options = things.filter(({ is }) => is === 'option').map(({ text }) => text.split(/\s+/));
  const acts = tokens.filter(({ is }) => is === 'commit' || is === 'push').map(({ is }) => ['git', is]);
  if (things.some(({ text }) => /[<>|&;$[\]{}]|\.\.\./.test(text))) return [];
  // "No sudo or docker" is two bans, and "no sudo with docker" is neither.
  if (commands.length > 1 && !has(tokens, 'or')) return [];
  const programs = commands.length > 0 ? commands : acts.length > 0 ? acts : [['']];
  const isApart = options.length > 0 && commands.length > 0 && has(tokens, 'or');
  const banned = isApart
    ? [...commands, ...options.map((option) => ['', ...option])]
    : programs.flatMap((words) =>
        (options.length > 0 ? options : [[]]).map((option) => [...words, ...option]),
      );
  return banned.map((words) => ({ kind: 'command', words, replacement }));
}

function toolBans(tokens: Token[]): Check[] {
  if (!holdsOnly(tokens, 'tool', 'web', 'subAgent', 'name', 'path', 'word', 'use', 'run', 'in')) return [];
  // One plain word ahead of "tool" or "server" is its name.
  if (
    tokens.some(
      ({ is }, index) =>
        is === 'word' &&
        tokens[index + 1]?.is !== 'tool' &&
        !/^(?:search|brows)/.test(tokens[index]?.text ?? ''),
    )
  )
    return [];
  const hasPath = has(tokens, 'path');
  if (hasPath && !has(tokens, 'tool')) return [];
  const names = tokens.flatMap(({ is, text }, index) => {
    if (is === 'web') return named.THE_WEB;
    if (is === 'subAgent') return named.SUB_AGENTS;
    return is === 'name' || ((is === 'path' || is === 'word') && tokens[index + 1]?.is === 'tool')
      ? text.split('/')
      : [];
  });
  const isNarrowed =
    tokens.findLastIndex(({ is }) => is === 'path' || is === 'name') >
      tokens.findIndex(({ is }) => is === 'in') && has(tokens, 'in');
  return isNarrowed ? [] : names.map((name) => ({ kind: 'tool', name }));
}

function textBans(tokens: Token[]): Check[] {
  const isText = ({ is }: Token): boolean => is === 'name' || is === 'comment' || is === 'emoji';
  const rest = tokens.filter(
    (token) =>
      !isText(token) && token.is !== 'commitMessage' && (token.is !== 'minor' || !has(tokens, 'name')),
  );
  const paths = has(rest, 'edit', 'read', 'remove', 'commit', 'push', 'install') ? undefined : pathsIn(rest);
  if (!paths) return [];
  const names = tokens.filter((token): token is Thing => token.is === 'name').map(({ text }) => text);
  // In "no TODO comments" the name says which comments.
  const texts = names.length > 0 ? names : [has(tokens, 'emoji') ? named.ANY_EMOJI : named.ANY_COMMENT];
  const isInCommit = has(tokens, 'commitMessage');
  // A quoted phrase is more likely something not to say.
  const isPhrase = !isInCommit && !has(tokens, 'run', 'add', 'use');
  if (
    (names.length > 1 && !has(tokens, 'or')) ||
    (isPhrase && names.some((name) => /^[\w' ]+ [\w' ]+\W?$/.test(name)))
  )
    return [];
  return texts.flatMap((text): Check[] => {
    const isWord = /^[\w-]+$/.test(text) && !isInCommit && paths.length === 0;
    const asCommand: Check[] =
      isWord && has(tokens, 'use', 'run')
        ? [
            { kind: 'command', words: [text] },
            { kind: 'tool', name: text },
          ]
        : [];
    if (has(tokens, 'run'))
      return /^[\w./ :-]+$/.test(text) ? [{ kind: 'command', words: text.split(' ') }] : [];
    const isToolName = /^(?:Web(?:Search|Fetch)|TodoWrite|Bash|Task|Agent|Grep|Glob)$/.test(text);
    return isToolName
      ? [{ kind: 'tool', name: text }]
      : [...asCommand, { kind: 'text', text: text.replace(/\(\)$/, '('), isInCommit, paths, except: [] }];
  });
}

function dependencyBans(tokens: Token[]): Check[] {
  const isUnderstood =
    holdsOnly(tokens, 'minor', 'dependency', 'install', 'add', 'anything', 'use') &&
    (!has(tokens, 'use') || has(tokens, 'add'));
  if (!isUnderstood) return [];
  const installers = has(tokens, 'dependency') ? [] : ['brew', 'apt', 'apk', 'dnf'];
  return [
    { kind: 'dependency' },
    ...installers.map((name): Check => ({
      kind: 'command',
      words: [name, name === 'apk' ? 'add' : 'install'],
    })),
  ];
}

function runBans(tokens: Token[]): Check[] {
  if (!holdsOnly(tokens, 'run', 'tests', 'path')) return [];
  return tokens.flatMap(({ is, text }): Check[] =>
    is === 'tests' || is === 'path'
      ? [{ kind: 'command', words: [is === 'tests' ? named.ANY_TESTS : text.replace(/^.*\//, '')] }]
      : [],
  );
}

function gitBans(tokens: Token[]): Check[] {
  const branch = branchBans(tokens);
  if (branch.length > 0) return branch;
  if (
    !holdsOnly(
      tokens,
      'commit',
      'push',
      'force',
      'ship',
      'anything',
      'code',
      'edit',
      'in',
      'add',
      'read',
      'use',
    )
  )
    return [];
  if (has(tokens, 'ship'))
    return has(tokens, 'add', 'read') ? [{ kind: 'command', words: ['gh', 'pr', 'create'] }] : [];
  // "My changes" and "new files" are only some of what could be committed.
  if (
    (has(tokens, 'add') && has(tokens, 'anything')) ||
    tokens.some(({ text }) => /^(?:my|our|their|these)$/.test(text))
  )
    return [];
  if (has(tokens, 'push'))
    return [{ kind: 'command', words: ['git', 'push', ...(has(tokens, 'force') ? ['--force'] : [])] }];
  return [{ kind: 'command', words: ['git', 'commit'] }];
}

function branchBans(tokens: Token[]): Check[] {
  const isBranch = ({ is, text }: Token): boolean =>
    (is === 'word' || is === 'name') && MAIN_BRANCHES.has(text);
  const branches = tokens.filter(isBranch).map(({ text }) => text);
  const rest = tokens.filter((token) => !isBranch(token));
  if (
    branches.length === 0 ||
    !holdsOnly(rest, 'commit', 'push', 'force', 'in', 'branch', 'anything', 'code', 'edit', 'run', 'use')
  )
    return [];
  if (has(rest, 'force'))
    return branches.map((branch) => ({ kind: 'command', words: ['git', 'push', '--force', branch] }));
  return (['commit', 'push'] as const)
    .filter((act) => has(rest, act))
    .map((act) => ({ kind: 'branch', act, branches }));
}

function fileBans(tokens: Token[]): Check[] {
  const paths = has(tokens, 'use', 'force') ? undefined : pathsIn(tokens);
  // "Don't commit changes to a" bans the commit, and not the change.
  const stated = ACTS_ON_FILES.filter(
    ([is]) => has(tokens, is) && (is === 'commit' || !has(tokens, 'commit') || has(tokens, 'or')),
  );
  const acts = [...new Set(stated.flatMap(([, own]) => own))].filter(
    (act) => act !== 'create' || !has(tokens, 'existing'),
  );
  if (!paths || !has(tokens, ...ACTS)) return [];
  if (paths.length > 0) return [{ kind: 'files', acts, paths, except: [] }];
  // "Don't change it" and "do not edit" speak of something that the rule does not name.
  if (has(tokens, 'the', 'file', 'folder', 'read') || !has(tokens, 'anything', 'code')) return [];
  if (tokens.some(({ text }) => text.startsWith('updat'))) return [];
  if (!has(tokens, 'code')) return [{ kind: 'files', acts, paths, except: [] }];
  return has(tokens, 'remove')
    ? []
    : [{ kind: 'files', acts: ['edit', 'create', 'delete'], paths, except: named.PROSE_FILES }];
}
