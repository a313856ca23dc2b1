import { basename, dirname } from 'pathe';
import { asObject } from '../../basics/json';
import { isWithin, pathFrom, pathIn } from '../../prompts/disk';
import type { Document } from '../../prompts/document';
import { isIgnoredPath } from '../../prompts/ignore-files';
import { jsonObjectOf } from '../../prompts/json/tree';
import { EXTENSION, referencesIn, type Reference } from '../../prompts/references';
import { startFolderOf, type Survey } from '../../prompts/survey';
import type { Draft, PromptRule } from './rule';

const INSTRUCTIONS = /\.(?:mdc?|markdown|txt|cursorrules)$/i;
/** Skills, agents and commands are often copied from elsewhere, and then speak of any project. */
const PORTABLE = /\/\.\w+\/(?:skills|agents|commands|prompts)\//;
/** A skill often has the agent keep such files. */
const NOTES = /\.(?:md|txt|json|html)$/i;

export const staleReference: PromptRule = {
  id: 'stale-reference',
  name: 'A path or a script is gone',
  check: (survey) =>
    [...survey.clientDocuments]
      .filter(({ file }) => INSTRUCTIONS.test(file) && isWithin(survey.workspace.root, file))
      .flatMap(referencesIn)
      .flatMap((at) => judge(survey, at) ?? []),
};

/** A long file may name one path a thousand times. */
function judge(survey: Survey, at: Reference): Draft | undefined {
  const key = `stale ${at.document.file} ${at.kind} ${at.folder} ${at.target}`;
  const draft = survey.workspace.remember(key, () =>
    (at.kind === 'script' ? judgeScript : judgePath)(survey, at),
  );
  return draft && { ...draft, at };
}

function judgePath(survey: Survey, at: Reference): Draft | undefined {
  const { workspace } = survey;
  const { document, kind } = at;
  const target = at.target.replace(/\/$/, '');
  const paths = foldersOver(survey, document).map((folder) => pathFrom(folder, target));
  const [nearest = ''] = paths;
  if (!isWithin(workspace.root, nearest) || paths.some((path) => exists(survey, path))) return undefined;
  const isOurs =
    kind === 'link'
      ? isLinkAnchored(survey, at, nearest)
      : paths.some((path) => isAnchored(survey, at, path));
  if (!isOurs || paths.some((path) => isWithin(workspace.root, path) && isIgnoredPath(workspace, path)))
    return undefined;
  const namesakes = survey.scan.whole(workspace).filesThrough(basename(target));
  // A path is often written from the package that its section is about.
  const tail = `/${target.replace(/^(?:\.{1,2}\/)+/, '')}`;
  if (kind === 'path' && namesakes.some((file) => `${file}/`.includes(`${tail}/`))) return undefined;
  const [moved] = namesakes.length === 1 && EXTENSION.test(target) ? namesakes : [];
  return {
    at,
    severity: isPortable(survey, document) ? 'info' : 'warning',
    title: `${target} does not exist`,
    message: `There is no ${target} in this repository, so an agent that trusts this line looks in the wrong place.`,
    remedy: moved
      ? `The only file of that name is ${workspace.show(moved)}. Correct the path, or take it out.`
      : 'Correct the path, or take it out.',
  };
}

/** An import in code leaves out the ending. */
function exists({ workspace }: Survey, path: string): boolean {
  if (workspace.kindOf(path)) return true;
  const names = workspace.remember(`stems ${dirname(path)}`, () => {
    const entries = workspace.kindOf(dirname(path)) ? workspace.disk.list(dirname(path)) : [];
    return new Set(entries.map(({ name }) => name.replace(/\.\w+$/, '')));
  });
  return names.has(basename(path));
}

/** Only a path that starts in a folder of this repository is taken to be about it. */
function isAnchored(survey: Survey, { document, target }: Reference, path: string): boolean {
  const { workspace } = survey;
  const names = target.split('/').filter((name) => /[^.]/.test(name));
  const base = path.slice(0, -names.join('/').length - 1);
  const isFile = EXTENSION.test(target);
  // A hidden folder that is missing is mostly a program's state.
  const firstMissing = workspace.ancestry(path).find((own) => !workspace.kindOf(own)) ?? path;
  if (names.length < 2 || dirname(firstMissing) === base || basename(firstMissing).startsWith('.'))
    return false;
  if (isPortable(survey, document)) return firstMissing === path && names.length > 2 && !NOTES.test(target);
  return (
    isFile || base === workspace.root || base === (startFolderOf(document.file) ?? dirname(document.file))
  );
}

function isLinkAnchored(survey: Survey, { document, target }: Reference, path: string): boolean {
  const hasFolder = target.includes('/') && survey.workspace.kindOf(dirname(path)) === 'folder';
  // Without an ending, it may be the address of a page on the project's site.
  return /[./]/.test(target.replace(/.*\/(?=.)/, '')) && (hasFolder || !isPortable(survey, document));
}

function isPortable({ workspace }: Survey, { file }: Document): boolean {
  return PORTABLE.test(file.slice(workspace.root.length));
}

function judgeScript(survey: Survey, at: Reference): Draft | undefined {
  const { workspace } = survey;
  const folders = foldersOver(survey, at.document).flatMap((folder) => [
    pathFrom(folder, at.folder ?? '.'),
    folder,
  ]);
  const manifests = folders
    .filter((folder) => isWithin(workspace.root, folder))
    .map((folder) => pathIn(folder, 'package.json'));
  const nearest = manifests.find((path) => workspace.kindOf(path));
  if (!nearest || scriptsIn(survey, manifests)?.has(at.target) !== false) return undefined;
  // The command may be meant for any package of a monorepo.
  const all = workspace.remember('scripts', () => {
    const paths = survey.scan.whole(workspace).filesThrough('package.json');
    return new Set(paths.flatMap((path) => [...(scriptsIn(survey, [path]) ?? [])]));
  });
  if (all.has(at.target)) return undefined;
  return {
    at,
    severity: isPortable(survey, at.document) ? 'info' : 'warning',
    title: `There is no script “${at.target}”`,
    message: `${workspace.show(nearest)} has no script “${at.target}”, so an agent that runs this command fails.`,
    remedy: 'Name the script that took its place, or take the command out.',
  };
}

/** Undefined where a manifest is empty or unreadable, and so may hold any script. */
function scriptsIn({ workspace }: Survey, paths: string[]): Set<string> | undefined {
  const manifests = paths
    .filter((path) => workspace.kindOf(path) === 'file')
    .map((path) => jsonObjectOf(workspace.open(path)));
  if (manifests.some((manifest) => Object.keys(manifest).length === 0)) return undefined;
  return new Set(manifests.flatMap(({ scripts }) => Object.keys(asObject(scripts))));
}

/** Nearest first. */
function foldersOver({ workspace }: Survey, { file }: Document): string[] {
  return workspace.chain(dirname(file)).toReversed();
}
