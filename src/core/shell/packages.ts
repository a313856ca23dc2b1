import type { ShellCommand } from '../model/tool-fact';
import { operandsOf } from './arguments';

/** The words with which each package manager adds a dependency, from its manual. */
const ADDING = new Map<string, RegExp>([
  ['npm', /^(?:install|i|add) /],
  ['pnpm', /^(?:install|i|add) /],
  ['bun', /^(?:install|i|add) /],
  ['yarn', /^(?:workspace \S+ )?add /],
  ['pip', /^install /],
  ['pip3', /^install /],
  ['uv', /^(?:add|pip install) /],
  ['poetry', /^add /],
  ['pipenv', /^install /],
  ['cargo', /^add /],
  // With a version, `go get` is as likely to upgrade a module as to add one.
  ['go', /^get (?!\S+@)/],
  ['bundle', /^add /],
  ['gem', /^install /],
  ['composer', /^require /],
  ['dotnet', /^add (?:\S+ )?package /],
]);
const MANIFEST_LINES: [file: RegExp, line: RegExp][] = [
  [/(?:^|\/)package\.json$/, /"((?!version"|node"|npm"|pnpm")[@\w./-]+)": *"(?:[\^~]?\d+\.|latest")/g],
  [/(?:^|\/)requirements[\w-]*\.txt$/, /^([A-Za-z][\w.-]*)/gm],
  [/(?:^|\/)pyproject\.toml$/, /"([A-Za-z][\w.-]*)(?:\[[\w,]+\])? ?[>=~]=/g],
  [/(?:^|\/)Cargo\.toml$/, /^(?!version|edition|rust-version|resolver)([\w-]+) = (?:"\d|\{ version)/gm],
];

/** The packages that a command adds to the project. An install of what the project already lists adds none. */
export function packagesAddedBy(command: ShellCommand): string[] {
  const line = `${operandsOf(command).join(' ')} `;
  const verb = ADDING.get(command.program)?.exec(line)?.[0];
  if (!verb || command.args.some((arg) => /^(?:-g|--global|-U|-u|--upgrade|--target|--no-save)$/.test(arg)))
    return [];
  return line
    .slice(verb.length)
    .split(' ')
    .filter((name) => /^[@\w]/.test(name) && !/\.(?:txt|whl|tgz)$/.test(name));
}

/** The packages that a piece of a manifest names. */
export function packagesListedIn(path: string, text: string): string[] {
  const pattern = MANIFEST_LINES.find(([file]) => file.test(path.replaceAll('\\', '/')))?.[1];
  return pattern ? Array.from(text.matchAll(pattern), ([, name = '']) => name) : [];
}
