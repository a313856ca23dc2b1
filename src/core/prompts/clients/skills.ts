import { basename, dirname } from 'pathe';
import { pathIn } from '../disk';
import { frontMatterOf } from '../front-matter';
import { passageAt } from '../pieces';
import type { Load, Part, Skipped } from './load';

export interface Listed {
  name: string;
  description: string;
  path: string;
}

export interface SkillRules {
  /** Relative to each of `places`. */
  folders: string[];
  /** The line of the listing that stands for a skill. */
  line: (skill: Listed) => string;
  /** Claude Code takes a missing name from the folder, and a missing description from the text. */
  isLenient?: boolean;
}

/** A folder to look in, and the scope of what is found there. */
export type Place = [folder: string, scope: string | null];

/** The user's home, and then the project's folders from its root down. */
export function placesOf({ workspace, folder }: Load, home = workspace.home): Place[] {
  return [[home, null], ...workspace.chain(folder).map((path): Place => [path, path])];
}

/** How most clients list a skill. */
export function bulletOf({ name, description }: Listed): string {
  return `- ${name}: ${description}`;
}

/** Undefined where the front matter has both a name and a description. */
export function headerFault({ document }: Part): Skipped | undefined {
  const missing = ['name', 'description'].filter((key) => !frontMatterOf(document).text(key));
  if (missing.length === 0) return undefined;
  return { document, cause: 'header', reason: `its front matter has no ${missing.join(' and no ')}` };
}

export function addSkills(load: Load, places: Place[], rules: SkillRules): void {
  for (const [place, scope] of places) {
    for (const path of rules.folders.flatMap((name) => skillFilesIn(load, pathIn(place, name)))) {
      const part = load.partAt(path, 'skill', scope, 'body');
      if (!part?.document.text.trim()) continue;
      const header = frontMatterOf(part.document);
      const fault = rules.isLenient ? undefined : headerFault(part);
      const { document } = part;
      if (basename(path) !== 'SKILL.md')
        load.skipped.push({
          document,
          cause: 'name',
          reason: 'a skill’s file must be named SKILL.md, in capitals',
        });
      else if (fault) load.skipped.push(fault);
      else addListed(load, part, header.text('name') || basename(dirname(path)), rules.line);
    }
  }
}

/** Its name and description load at start-up, and its body when it is used. */
export function addListed(load: Load, part: Part, name: string, line: SkillRules['line']): void {
  const { document, kind, path } = part;
  const header = frontMatterOf(document);
  const isHidden = header.isTrue('disable-model-invocation');
  const note = isHidden ? 'when you invoke it' : `when the ${kind} is used`;
  if (!load.add({ ...part, note }, load.onDemand) || isHidden) return;
  const listing = document.remember(`listing ${load.client.id} ${path}`, () => {
    const text = line({ name, description: descriptionOf(part), path });
    return passageAt(document, header.field('description') ?? { start: 0, end: 0 }, `${text}\n`);
  });
  load.always.push({ ...part, kind: 'listing', listing, note: name });
}

export function descriptionOf({ document }: Part): string {
  const header = frontMatterOf(document);
  const stated = [header.text('description'), header.text('when_to_use')].filter(Boolean).join(' ');
  return stated || (/[^#\s].*/.exec(document.text.slice(header.bodyStart))?.[0] ?? '');
}

function skillFilesIn(load: Load, folder: string): string[] {
  const { workspace } = load;
  return load.filesIn(folder, () =>
    (workspace.kindOf(folder) ? workspace.disk.list(folder) : []).flatMap(({ name }) => {
      const paths = ['SKILL.md', 'skill.md', 'Skill.md'].map((file) => pathIn(folder, `${name}/${file}`));
      return paths.find((path) => workspace.kindOf(path) === 'file') ?? [];
    }),
  );
}
