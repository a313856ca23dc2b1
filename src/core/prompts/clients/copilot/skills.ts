import { basename, dirname } from 'pathe';
import { withCommas } from '../../../wording/quantities';
import { pathIn } from '../../disk';
import { frontMatterOf } from '../../front-matter';
import { MOST_SEARCH_DEPTH } from '../find-files';
import { pathsNamedBy } from '../from-settings';
import { addListed, byChoice, elementOf, manualOnly, statedName, type Refusal } from '../listing';
import type { Load, Part } from '../load';
import {
  folderName,
  isVisible,
  markdownIn,
  outermost,
  projectPlaces,
  skillsIn,
  wrongFileName,
  yamlOf,
  type Place,
} from '../skills';

const LEGAL_NAME = /^[\w .:-]+$/;
/** This many lines of text stand in for a missing description. */
const OPENING_LINE_COUNT = 3;

/** A project's skill wins over the user's, and `.github` over the other clients' folders. */
export function addSkills(load: Load, userFolder: string, pluginFolders: string[]): void {
  const { workspace, settings } = load;
  const userFolders = [
    pathIn(userFolder, 'skills'),
    pathIn(workspace.home, '.agents/skills'),
    ...pluginFolders.map((folder) => pathIn(folder, 'skills')),
    ...pathsNamedBy(load, settings.at('skillDirectories'), userFolder),
  ];
  const places = [
    ...['.github/skills', '.agents/skills', '.claude/skills'].flatMap((name) => projectPlaces(load, name)),
    ...userFolders.map((path): Place => [path, null]),
  ];
  const skills = outermost(skillsIn(load, places, { depth: MOST_SEARCH_DEPTH, enters: isVisible }));
  const commands = markdownIn(load, projectPlaces(load, '.claude/commands'), 'command').filter(
    ({ path }) => basename(dirname(path)) === 'commands',
  );
  const turnedOff = settings.at('disabledSkills').texts();
  addListed(load, [...skills, ...commands], {
    nameOf: (part) =>
      part.kind === 'command'
        ? basename(part.path, '.md')
        : (statedName(part) || folderName(part)).replaceAll(' ', '-'),
    refusal(part, name) {
      if (turnedOff.includes(name)) return byChoice('disabledSkills names it');
      return part.kind === 'skill' ? (wrongFileName(part) ?? headerFault(load, part, name)) : undefined;
    },
    unlisted: manualOnly,
    line: ({ name }, part) =>
      elementOf('skill', {
        name,
        description: descriptionOf(part),
        location: part.scope ? 'project' : 'user',
      }),
  });
}

function descriptionOf({ document }: Part): string {
  const header = frontMatterOf(document);
  const opening = (): string[] =>
    (document.text.slice(header.bodyStart).match(/^[^#\s].*/gm) ?? []).slice(0, OPENING_LINE_COUNT);
  return header.text('description') || opening().join(' ');
}

function headerFault({ limits }: Load, { document }: Part, name: string): Refusal | undefined {
  const header = frontMatterOf(document);
  const fault = (reason: string, key = ''): Refusal => ({ cause: 'header', reason, at: header.field(key) });
  const { length } = header.text('description');
  if (header.bodyStart === 0) return fault('it has no front matter');
  const source = document.text.slice(0, header.bodyStart).replace(/---\s*$/, '');
  if (document.remember('is YAML', () => yamlOf(source) === undefined))
    return fault('its front matter is not valid YAML, as happens with a colon in a text without quotes');
  if (!LEGAL_NAME.test(name) || name.length > limits.copilotSkillNameChars)
    return fault(
      `its name is not made of at most ${limits.copilotSkillNameChars} letters, digits and hyphens`,
      'name',
    );
  if (length <= limits.copilotSkillDescriptionChars) return undefined;
  return fault(
    `its description has ${withCommas(length)} characters, over the limit of ${withCommas(limits.copilotSkillDescriptionChars)}`,
    'description',
  );
}
