import { dirname, relative } from 'pathe';
import { asObject, asStrings } from '../../../basics/json';
import { isWithin, pathIn } from '../../disk';
import { pathsNamedBy } from '../from-settings';
import { addListed, byChoice, missingKeys, statedName, type Refusal } from '../listing';
import type { ListedSkill, Load, ModelWindow, Part } from '../load';
import { folderName, isVisible, projectPlaces, skillsIn, wrongFileName, yamlOf, type Place } from '../skills';
import type { Plugin } from './plugins';

// All as seen in Codex 0.177.4.
const SEARCH_DEPTH = 6;
const MOST_NAME_CHARS = 64;
const MOST_DESCRIPTION_CHARS = 1024;
const CHARS_PER_TOKEN = 4;
/** Its budget for the listing where the window is unknown (developers.openai.com/codex/skills). */
const UNKNOWN_WINDOW_LISTING_TOKENS = 2000;

export function addSkills(load: Load, userFolder: string, folders: string[], plugins: Plugin[]): void {
  const { workspace, settings } = load;
  const userFolders = [pathIn(userFolder, 'skills'), pathIn(workspace.home, '.agents/skills')];
  const places: Place[] = [
    ...projectPlaces(load, '.codex/skills', '.agents/skills').filter(([, scope]) =>
      folders.includes(scope ?? ''),
    ),
    ...[...userFolders, ...plugins.flatMap(({ skillFolders }) => skillFolders)].map((path): Place => [
      path,
      null,
    ]),
  ];
  const roots = places.map(([path]) => path).filter((path) => workspace.kindOf(path));
  const isTurnedOff = turnedOffSkills(load, userFolder);
  const hasDescriptions = settings.at('features', 'omit_skill_descriptions').flag() === false;
  const hasListing = settings.at('skills', 'include_instructions').flag() !== false;
  addListed(load, skillsIn(load, places, { depth: SEARCH_DEPTH, enters: isVisible }), {
    keepsNamesakes: true,
    nameOf(part) {
      const plugin = plugins.find(({ folder }) => isWithin(folder, part.path));
      return `${plugin ? `${plugin.name}:` : ''}${statedName(part) || folderName(part)}`;
    },
    refusal: (part, name) =>
      isTurnedOff(part, name) ? byChoice('skills.config turns it off') : faultOf(part),
    unlisted: (part) => (hasListing && isOffered(load, part) ? undefined : 'when you invoke it'),
    line({ name, description, path }) {
      // Codex names each folder of skills once, and refers to it by number.
      const index = roots.findIndex((root) => isWithin(root, path));
      const text = hasDescriptions ? `${description.slice(0, MOST_DESCRIPTION_CHARS)} ` : '';
      return `- ${name}: ${text}(file: r${index}/${relative(roots[index] ?? '/', path)})`;
    },
  });
}

/** Only the user's own settings can turn a skill off, by its file or its name. The last entry for it decides. */
function turnedOffSkills(load: Load, userFolder: string): (part: Part, name: string) => boolean {
  const entries = load.read(pathIn(userFolder, 'config.toml')).at('skills', 'config').items();
  const choices = entries.map((entry) => ({
    name: entry.at('name').text(),
    documents: pathsNamedBy(load, entry.at('path'), userFolder).map((path) => load.workspace.open(path)),
    isOff: entry.at('enabled').flag() === false,
  }));
  return ({ document }, name) =>
    choices.findLast((choice) => choice.name === name || choice.documents.includes(document))?.isOff ?? false;
}

function faultOf(part: Part): Refusal | undefined {
  if (part.document.hasByteOrderMark)
    return { cause: 'header', reason: 'the file starts with a byte order mark' };
  if (!/^[ \t]*---/.test(part.document.text))
    return { cause: 'header', reason: 'its first line is not “---”' };
  if (statedName(part).length > MOST_NAME_CHARS)
    return { cause: 'header', reason: `its name is over ${MOST_NAME_CHARS} characters long` };
  return wrongFileName(part) ?? missingKeys(part, 'description');
}

/** A skill's own file can keep it for when the user names it, or for other products. */
function isOffered({ workspace }: Load, { path }: Part): boolean {
  const document = workspace.open(pathIn(dirname(path), 'agents/openai.yaml'));
  const policy = asObject(document?.remember('policy', () => asObject(yamlOf(document.text)).policy));
  const products = asStrings(policy.products);
  return (
    policy.allow_implicit_invocation !== false &&
    (products.length === 0 || products.some((name) => /codex/i.test(name)))
  );
}

/** Descriptions shrink alike until the listing fits a share of the window, and then the last skills drop out. */
export function fitSkills(
  { settings, limits }: Load,
  skills: ListedSkill[],
  { windowTokens }: ModelWindow,
): string[] {
  const usualTokens = windowTokens
    ? windowTokens * limits.codexSkillListingShare
    : UNKNOWN_WINDOW_LISTING_TOKENS;
  const budgetChars = (settings.at('skills', 'max_context_tokens').amount() ?? usualTokens) * CHARS_PER_TOKEN;
  const lines = skills.map(({ name, line }) => {
    const [start, end] = [`- ${name}: `.length, line.lastIndexOf('(file: ')];
    return { head: line.slice(0, start), description: line.slice(start, end), tail: line.slice(end) };
  });
  const bareChars = lines.map(({ head, tail }) => head + tail).join('').length;
  const mostChars = evenShare(
    lines.map(({ description }) => description.length),
    budgetChars - bareChars,
  );
  let leftChars = budgetChars;
  return lines.map(({ head, description, tail }) => {
    const line = head + description.slice(0, mostChars) + tail;
    return (leftChars -= line.length) >= 0 ? line : '';
  });
}

/** The largest cap under which some lengths add up to no more than a total. */
function evenShare(lengths: number[], total: number): number {
  let left = Math.max(0, total);
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return share;
    left -= length;
  }
  return Infinity;
}
