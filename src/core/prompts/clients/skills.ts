import { basename, dirname } from 'pathe';
import { parse } from 'yaml';
import { pathIn } from '../disk';
import { findFiles, type FolderSearch } from './find-files';
import { elementOf, type Refusal } from './listing';
import type { Listed, Load, Part } from './load';

/** A folder to look in, and the scope of what is found there. */
export type Place = [folder: string, scope: string | null];

/** The named folders of each of the project's folders, from the start folder up to the root. */
export function projectPlaces({ workspace, folder }: Load, ...names: string[]): Place[] {
  const nearestFirst = workspace.chain(folder).toReversed();
  return nearestFirst.flatMap((path) => names.map((name): Place => [pathIn(path, name), path]));
}

/** A file name in other capitals is found too, so that its author can be told. */
export function skillsIn(load: Load, places: Place[], search: Omit<FolderSearch, 'takes'>): Part[] {
  const { workspace } = load;
  const find = (folder: string): string[] =>
    workspace.remember(`skills ${load.client.id} ${folder}`, () =>
      findFiles(workspace, folder, { ...search, takes: isSkillPath }),
    );
  return places.flatMap(([folder, scope]) =>
    load
      .filesIn(folder, () => find(folder))
      .flatMap((path) => load.partAt(path, 'skill', scope, 'body') ?? []),
  );
}

/** The Markdown files in some folders and below them. */
export function markdownIn(
  load: Load,
  places: Place[],
  kind: Part['kind'],
  extent: Part['extent'] = 'body',
): Part[] {
  return places.flatMap(([folder, scope]) =>
    load
      .filesIn(folder)
      .flatMap((path) => (path.endsWith('.md') && load.partAt(path, kind, scope, extent)) || []),
  );
}

export function isSkillPath(path: string): boolean {
  return /\/skill\.md$/i.test(path);
}

export function isVisible(name: string): boolean {
  return !name.startsWith('.');
}

export function folderName({ path }: Part): string {
  return basename(dirname(path));
}

export function wrongFileName({ path }: Part): Refusal | undefined {
  if (basename(path) === 'SKILL.md') return undefined;
  return { cause: 'name', reason: 'a skill’s file must be named SKILL.md, in capitals' };
}

/** Drops the files that lie inside another skill, such as its examples. */
export function outermost(skills: Part[]): Part[] {
  const folders = new Set(skills.map(({ path }) => dirname(path)));
  const isInSkill = (folder: string): boolean =>
    dirname(folder) !== folder && (folders.has(dirname(folder)) || isInSkill(dirname(folder)));
  return skills.filter(({ path }) => !isInSkill(dirname(path)));
}

/** Undefined where it is not valid. */
export function yamlOf(text: string): unknown {
  try {
    return parse(text, { logLevel: 'error' });
  } catch {
    return undefined;
  }
}

/** As Gemini CLI and OpenCode list a skill. */
export function skillElement({ workspace }: Load, { name, description, path }: Listed): string {
  return elementOf('skill', { name, description, location: workspace.show(path) });
}
