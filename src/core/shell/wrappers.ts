// Programs that start another one on this machine. `ssh` and `docker` are left out, since what they start runs elsewhere.

interface Wrapper {
  /** The word that must come first, as `run` in `uv run`. */
  keywords?: string[];
  /** Its own options that take a value, from its manual. */
  valueOptions?: string[];
  /** How many words of its own stand ahead of the program. */
  ownWords?: number;
}

const PYTHON_RUNNER: Wrapper = {
  keywords: ['run'],
  valueOptions: ['--with', '--python', '--project', '--group'],
};
const NODE_RUNNER: Wrapper = { keywords: ['exec', 'dlx', 'x'] };

const WRAPPERS = new Map<string, Wrapper>([
  ['sudo', { valueOptions: ['-u', '-g', '-p', '-D'] }],
  ['doas', { valueOptions: ['-u'] }],
  ['env', { valueOptions: ['-u', '-C'] }],
  ['nice', { valueOptions: ['-n'] }],
  ['timeout', { valueOptions: ['-s', '-k'], ownWords: 1 }],
  ['xargs', { valueOptions: ['-I', '-n', '-P', '-d', '-L'] }],
  ['npx', { valueOptions: ['-p', '--package'] }],
  ...['nohup', 'time', 'exec', 'bunx', 'uvx', 'corepack'].map((name): [string, Wrapper] => [name, {}]),
  ...['uv', 'poetry', 'pipenv', 'pdm', 'hatch'].map((name): [string, Wrapper] => [name, PYTHON_RUNNER]),
  ...['npm', 'pnpm', 'yarn', 'bun', 'bundle'].map((name): [string, Wrapper] => [name, NODE_RUNNER]),
]);

/** The program that a wrapper starts, with its arguments. */
export function innerWordsOf(program: string, args: string[]): string[] | undefined {
  if (/^python[\d.]*$/.test(program)) return args[0] === '-m' && args[1] ? args.slice(1) : undefined;
  const wrapper = WRAPPERS.get(program);
  if (!wrapper || wrapper.keywords?.includes(args[0] ?? '') === false) return undefined;
  let at = wrapper.keywords ? 1 : 0;
  while (/^-|^\w+=/.test(args[at] ?? '')) at += wrapper.valueOptions?.includes(args[at] ?? '') ? 2 : 1;
  at += wrapper.ownWords ?? 0;
  return at < args.length ? args.slice(at) : undefined;
}

/** The line that a shell is given with `-c`. */
export function innerScriptOf(program: string, args: string[]): string | undefined {
  return /^(?:ba|z|da)?sh$/.test(program) && /^-[a-z]*c$/.test(args[0] ?? '') ? args[1] : undefined;
}
