import { basename } from 'pathe';
import { pathIn } from '../../disk';
import { frontMatterOf } from '../../front-matter';
import { addListed, bulletOf, byChoice, missingKeys, statedName, type ListingRules } from '../listing';
import type { Load, Part } from '../load';
import { markdownIn, projectPlaces, type Place } from '../skills';
import type { SetUp } from './set-up';

/** A project's agent wins over the user's, and within a folder the last file. */
export function addAgents(load: Load, { userFolder, plugins, denied }: SetUp): void {
  const rules = (prefix: string): ListingRules => ({
    nameOf: (part) => prefix + (statedName(part) || basename(part.path, '.md')),
    line: (listed, { document }) =>
      `${bulletOf(listed).replaceAll('\\n', '\n')} (Tools: ${frontMatterOf(document).globs('tools').join(', ') || 'All tools'})`,
    refusal(part, name) {
      const isDenied = ['Agent', 'Task'].some((tool) => denied.has(tool) || denied.has(`${tool}(${name})`));
      if (isDenied) return byChoice('permissions.deny names it');
      return prefix ? undefined : missingKeys(part, 'name', 'description');
    },
  });
  const agentsIn = (places: Place[]): Part[] =>
    places
      .flatMap((place) => markdownIn(load, [place], 'agent').reverse())
      .filter((part) => statedName(part) || !/^readme/i.test(basename(part.path)));
  const own = agentsIn([...projectPlaces(load, '.claude/agents'), [pathIn(userFolder, 'agents'), null]]);
  addListed(load, own, rules(''));
  for (const { name, paths } of plugins)
    addListed(load, agentsIn(paths.agents.map((path) => [path, null])), rules(`${name}:`));
  const mainName = load.settings.at('agent').text();
  const main = own.find((part) => statedName(part) === mainName);
  if (main) load.always.push({ ...main, note: 'the main agent, in place of the system prompt' });
}
