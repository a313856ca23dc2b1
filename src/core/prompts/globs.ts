import picomatch from 'picomatch';
import { isWithin, pathIn } from './disk';

/** A guess, far above real globs. */
export const MOST_GLOB_CHARS = 1000;
/** A guess. Each star within one name multiplies the time that a failing match takes. */
const MOST_STARS_IN_NAME = 5;

/** Tests absolute paths against globs that start at `base`. */
export function matcherAt(base: string, globs: string[]): (path: string) => boolean {
  const isMatch = picomatch(globs.filter(isUsableGlob), { dot: true });
  const prefixLength = pathIn(base, '').length;
  return (path) => isWithin(base, path) && isMatch(path.slice(prefixLength));
}

export function isUsableGlob(glob: string): boolean {
  const starCounts = glob.split(/[/,|]/).map((name) => name.match(/\*+/g)?.length ?? 0);
  return glob.length > 0 && glob.length <= MOST_GLOB_CHARS && Math.max(...starCounts) <= MOST_STARS_IN_NAME;
}
