import { basename, dirname, relative } from 'pathe';
import { traitsOf } from '../../../providers/models';
import { isWithin, pathIn } from '../../disk';
import { frontMatterOf } from '../../front-matter';
import {
  addListed,
  byChoice,
  manualOnly,
  missingKeys,
  statedName,
  type ListingRules,
  type Refusal,
} from '../listing';
import type { ListedSkill, Load, ModelWindow, Part } from '../load';
import {
  folderName,
  isSkillPath,
  markdownIn,
  outermost,
  projectPlaces,
  skillsIn,
  wrongFileName,
  type Place,
} from '../skills';
import { scopeNote } from './instructions';
import type { Plugin } from './plugins';
import { variableOf, type SetUp } from './set-up';

/** Claude Code looks one folder deep. We look further, to say that a skill there is not loaded. */
const GROUP_DEPTH = 3;
/** Where it cuts a first line that stands in for a description. */
const MOST_FIRST_LINE_CHARS = 100;
/** What the skills that come with Claude Code take of the listing. Measured in 2.1.358. */
const BUNDLED_LISTING_CHARS = { all: 6336, whenDisabled: 295 };

/** The user's skill wins over a project's, a nearer folder's over a higher one's, and a skill over a command. */
export function addSkills(load: Load, { userFolder, plugins, denied }: SetUp): void {
  const placesOf = (name: string): Place[] => [
    [pathIn(userFolder, name), null],
    ...projectPlaces(load, `.claude/${name}`),
  ];
  const overrides = load.settings.at('skillOverrides');
  const [skillPlaces, commandPlaces] = [placesOf('skills'), placesOf('commands')];
  const skillFolders = new Set(skillPlaces.map(([folder]) => folder));
  const skills = skillsOf(load, skillPlaces).filter((part) => !isInPlugin(load, part, skillFolders));
  const toolDenial = denied.has('Skill') ? 'when you invoke it' : undefined;
  addListed(load, [...skills, ...markdownIn(load, commandPlaces, 'command')], {
    nameOf: (part) => nameOf(part, commandPlaces),
    line: ({ name, description }, part) =>
      overrides.at(name).text() === 'name-only' ? `- ${name}` : lineOf(load, part, name, description),
    refusal(part, name) {
      if (overrides.at(name).text() === 'off') return byChoice('skillOverrides turns it off');
      return part.kind === 'skill' ? (wrongFileName(part) ?? inGroupFolder(part, skillFolders)) : undefined;
    },
    unlisted: (part, name) =>
      toolDenial ??
      (overrides.at(name).text() === 'user-invocable-only' ? 'when you invoke it' : unlisted(part)),
  });
  for (const plugin of plugins) addPluginSkills(load, plugin, (part) => toolDenial ?? unlisted(part));
}

/** `skillOverrides` does not reach these, and one without a description is not listed. */
function addPluginSkills(
  load: Load,
  { name: prefix, paths }: Plugin,
  unlistedNote: (part: Part) => string | undefined,
): void {
  const placesOf = (folders: string[]): Place[] => folders.map((folder) => [folder, null]);
  const skills = skillsIn(load, placesOf(paths.skills), { depth: 1 });
  const rules: ListingRules = {
    nameOf: (part) => `${prefix}:${nameOf(part, placesOf(paths.commands))}`,
    line: ({ name, description }, part) => lineOf(load, part, name, description, `${prefix}:`),
    unlisted: (part) => unlistedNote(part) ?? (missingKeys(part, 'description') && 'when you invoke it'),
  };
  addListed(load, [...skills, ...markdownIn(load, placesOf(paths.commands), 'command')], rules);
}

function skillsOf(load: Load, places: Place[]): Part[] {
  const found = skillsIn(load, places, { depth: GROUP_DEPTH });
  return outermost(found.filter(({ path }) => !places.some(([folder]) => dirname(path) === folder)));
}

/** A folder among the skills may be a plugin, whose own skills lie deeper. */
function isInPlugin({ workspace }: Load, { path }: Part, skillFolders: Set<string>): boolean {
  const top = dirname(dirname(dirname(path)));
  return skillFolders.has(dirname(top)) && workspace.kindOf(pathIn(top, '.claude-plugin')) !== undefined;
}

function inGroupFolder({ path }: Part, skillFolders: Set<string>): Refusal | undefined {
  if (skillFolders.has(dirname(dirname(path)))) return undefined;
  return { cause: 'name', reason: 'its folder lies in a group folder, and not directly in “skills”' };
}

function unlisted(part: Part): string | undefined {
  return manualOnly(part) ?? (part.kind === 'skill' ? scopeNote(part) : undefined);
}

/** A skill goes by its folder, and a command by its path, as `group:name`. */
function nameOf(part: Part, commandPlaces: Place[]): string {
  if (part.kind === 'skill') return folderName(part);
  const [folder = part.path] = commandPlaces.find(([other]) => isWithin(other, part.path)) ?? [];
  const path =
    relative(folder, isSkillPath(part.path) ? dirname(part.path) : part.path) || basename(part.path);
  return path.replace(/\.md$/, '').replaceAll('/', ':');
}

function lineOf(load: Load, part: Part, name: string, description: string, prefix = ''): string {
  const stated = part.kind === 'skill' && statedName(part) ? prefix + statedName(part) : name;
  const isFromText = missingKeys(part, 'description') !== undefined;
  const whole = withWhenToUse(part, isFromText ? description.slice(0, MOST_FIRST_LINE_CHARS) : description);
  const mostChars = mostDescriptionChars(load);
  const kept = whole.length > mostChars ? `${whole.slice(0, mostChars - 1)}…` : whole;
  return `- ${name}${stated === name ? '' : ` (${stated})`}: ${kept}`;
}

export function withWhenToUse({ document }: Part, description: string): string {
  return [description, frontMatterOf(document).text('when_to_use')].filter(Boolean).join(' - ');
}

export function mostDescriptionChars({ settings, limits }: Load): number {
  return settings.at('skillListingMaxDescChars').amount() ?? limits.claudeSkillDescriptionChars;
}

/**
 * Every name is listed, and each description that still fits a share of the window.
 * Claude Code tries the most used skills first. Use is not known here, so we keep their order, as it does at first.
 */
export function fitSkills(load: Load, skills: ListedSkill[], { model, windowTokens }: ModelWindow): string[] {
  const { settings } = load;
  const share = settings.at('skillListingBudgetFraction').amount() ?? load.limits.claudeSkillListingShare;
  // The rates at which Claude Code turns the window into characters, seen on Opus 5.6 and Sonnet 4.6.
  const charsPerToken = traitsOf(model).vocabulary === 'claudeNew' ? 3 : 4;
  const budgetChars =
    Number(variableOf(load, 'SLASH_COMMAND_TOOL_CHAR_BUDGET')) ||
    (windowTokens ?? Infinity) * charsPerToken * share;
  const bareOf = ({ name }: ListedSkill): string => `- ${name}\n`;
  const bundledChars =
    BUNDLED_LISTING_CHARS[settings.at('disableBundledSkills').flag() ? 'whenDisabled' : 'all'];
  let leftChars = budgetChars - bundledChars - skills.map(bareOf).join('').length;
  return skills.map((skill) => {
    const extraChars = skill.line.length - bareOf(skill).length;
    if (extraChars > leftChars) return bareOf(skill);
    leftChars -= extraChars;
    return skill.line;
  });
}
