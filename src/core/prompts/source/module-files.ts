// Finds the file that an import names. Installed packages are other people's code, and are not followed.
import { dirname } from 'pathe';
import { asObject, asString, asStrings } from '../../basics/json';
import { pathFrom, pathIn } from '../disk';
import type { Document } from '../document';
import { jsonObjectOf } from '../json/tree';
import type { Workspace } from '../workspace';
import { isPython } from './syntax';

const SCRIPT_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];
/** Bundlers import these as strings. */
export const TEXT_FILE = /\.(?:md|txt)$/i;
const PACKAGE = /^((?:@[^/]+\/)?[^/]+)\/?(.*)/;
/** A guess: settings seldom extend more than one other file. It also ends a cycle. */
const MOST_EXTENDS = 4;

export function importedFile(
  workspace: Workspace,
  { file }: Document,
  specifier: string,
): Document | undefined {
  const folder = dirname(file);
  return workspace.remember(`module ${folder} ${isPython(file)} ${specifier}`, () => {
    const paths = isPython(file)
      ? pythonPaths(workspace, folder, specifier)
      : scriptStems(workspace, folder, specifier.replace(/\?raw$/, '')).flatMap(scriptPaths);
    const path = paths.find((own) => workspace.kindOf(own) === 'file' && workspace.mayReach(file, own));
    return path === undefined ? undefined : workspace.open(path);
  });
}

/** The search path is set when Python starts, so we try each folder above, and its `src`. */
function pythonPaths(workspace: Workspace, folder: string, specifier: string): string[] {
  const dotCount = specifier.search(/[^.]|$/);
  const bases =
    dotCount > 0
      ? [pathFrom(folder, '../'.repeat(dotCount - 1))]
      : foldersAbove(workspace, folder).flatMap((path) => [path, pathIn(path, 'src')]);
  const name = specifier.slice(dotCount).replaceAll('.', '/');
  const endings = name ? [`${name}.py`, `${name}/__init__.py`] : ['__init__.py'];
  return bases.flatMap((base) => endings.map((ending) => pathFrom(base, ending)));
}

function scriptStems(workspace: Workspace, folder: string, specifier: string): string[] {
  if (/^(?:[./]|\w:\/)/.test(specifier)) return [pathFrom(folder, specifier)];
  const folders = foldersAbove(workspace, folder);
  const settings = folders.flatMap((path) => [pathIn(path, 'tsconfig.json'), pathIn(path, 'jsconfig.json')]);
  return [
    ...settings.flatMap((path) => aliasStems(workspace, path, specifier, MOST_EXTENDS)),
    ...folders.flatMap((path) => linkedPackageStems(workspace, path, specifier)),
  ];
}

/** TypeScript names a `.ts` file by the `.js` that it will become. */
function scriptPaths(stem: string): string[] {
  if (TEXT_FILE.test(stem)) return [stem];
  const bare = stem.replace(/\.[cm]?[jt]sx?$|\/$/, '');
  const named = bare === stem || stem.endsWith('/') ? [] : [stem];
  return [...named, ...[bare, `${bare}/index`].flatMap((path) => SCRIPT_ENDINGS.map((end) => path + end))];
}

/** By `paths` and `baseUrl`. */
function aliasStems(workspace: Workspace, file: string, specifier: string, extendsLeft: number): string[] {
  const settings = jsonObjectOf(workspace.open(file));
  const { baseUrl, paths } = asObject(settings.compilerOptions);
  const base = pathFrom(dirname(file), asString(baseUrl));
  const mapped = Object.entries(asObject(paths)).flatMap(([pattern, targets]) => {
    const [start = '', isOpen] = [pattern.split('*')[0], pattern.endsWith('*')];
    if (isOpen ? !specifier.startsWith(start) : specifier !== pattern) return [];
    return asStrings(targets).map((target) => target.split('*').join(specifier.slice(start.length)));
  });
  const parent = pathFrom(dirname(file), asString(settings.extends).replace(/(?:\.json)?$/, '.json'));
  const hasParent = settings.extends && extendsLeft > 0 && workspace.mayReach(file, parent);
  return [
    ...[...mapped, ...(baseUrl ? [specifier] : [])].map((path) => pathFrom(base, path)),
    ...(hasParent ? aliasStems(workspace, parent, specifier, extendsLeft - 1) : []),
  ];
}

/** A package of the same monorepo is linked into `node_modules`. */
function linkedPackageStems(workspace: Workspace, folder: string, specifier: string): string[] {
  const [, name = '', inner = ''] = PACKAGE.exec(specifier) ?? [];
  const link = pathIn(folder, `node_modules/${name}`);
  const home = workspace.kindOf(link) ? workspace.disk.realPath(link) : link;
  return home.includes('/node_modules/') ? [] : [pathFrom(home, `src/${inner}`), pathFrom(home, inner)];
}

function foldersAbove(workspace: Workspace, folder: string): string[] {
  return workspace.chain(folder).toReversed();
}
