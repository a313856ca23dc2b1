import { isFileEnding } from '../text/things';
import type { Token } from '../text/tokens';
import { LOCK_FILES, TEST_PATHS } from './check';

/** Words that name a file or a folder, though they are written as plain words. */
const KNOWN_PATHS = new Map([
  ...'migrations vendor node_modules docs dist fixtures makefile dockerfile'
    .split(' ')
    .map((name): [string, string[]] => [name, [name]]),
  ...'readme changelog license'.split(' ').map((name): [string, string[]] => [name, [`${name}*`]]),
  ['snapshots', ['*.snap']],
  ['markdown', ['*.md']],
]);
/** Beside one of these, a path is only a part of what is meant. */
const NO_PLACES = new Set(
  'dependency branch origin comment emoji commitMessage web subAgent lint tool ship send minor'.split(' '),
);

/** The paths that some words name. Undefined if one of the words is not understood. */
export function pathsIn(tokens: Token[]): string[] | undefined {
  const paths: string[] = [];
  for (const [index, token] of tokens.entries()) {
    const isNamedFolder =
      tokens[index + 1]?.is === 'folder' ||
      (tokens[index - 1]?.is === 'folder' && index === tokens.length - 1);
    const known =
      token.is === 'word'
        ? (KNOWN_PATHS.get(token.text) ?? (isNamedFolder && isName(token.text) ? [token.text] : undefined))
        : [];
    if (
      !known ||
      token.is === 'command' ||
      token.is === 'option' ||
      (token.is === 'name' && !isName(token.text))
    )
      return undefined;
    if (NO_PLACES.has(token.is)) return undefined;
    paths.push(...known);
    if (token.is === 'path' || token.is === 'name') paths.push(token.text);
    if (token.is === 'path' && isFileEnding(token.text)) paths.push(`*${token.text}`);
    if (token.is === 'tests') paths.push(...TEST_PATHS);
    if (token.is === 'lockFile') paths.push(...LOCK_FILES);
  }
  // "The tests in src/a" are both at once, which a list of paths cannot say.
  const places = tokens.filter(({ is }) => is === 'path' || is === 'tests' || is === 'name' || is === 'word');
  return places.length > tokens.filter(({ is }) => is === 'or').length + 1 ? undefined : paths;
}

function isName(text: string): boolean {
  return (
    /^[\w.-]+$/.test(text) && !/^(?:this|that|current|same|other|root|whole|working|project)$/.test(text)
  );
}
