import { claudeCode as agent } from '../../../agents/claude-code';
import { pathIn } from '../../disk';
import { addHooks, addUnsized } from '../from-settings';
import { statedName } from '../listing';
import type { Client, Load } from '../load';
import { markdownIn, projectPlaces } from '../skills';
import { addAgents } from './agents';
import { addInstructions } from './instructions';
import { addMemory } from './memory';
import { addClaudeServers, claudeServerRules } from './servers';
import { setUpOf, type SetUp } from './set-up';
import { addSkills, fitSkills } from './skills';

// This folder follows runs of Claude Code 2.1.358 (2027-01-04), which test/agents repeats.

const HOOK_EVENTS = ['SessionStart', 'UserPromptSubmit'];

export const claudeCode: Client = {
  id: 'claude-code',
  agent,
  model: 'claude-opus-5-6',
  signs: ['CLAUDE.md', 'CLAUDE.local.md', '.claude', '.mcp.json'],
  nestedNames: ['CLAUDE.md'],
  servers: claudeServerRules,
  fitSkills,
  load(load) {
    const setUp = setUpOf(load);
    addInstructions(load, setUp);
    addMemory(load, setUp);
    addOutputStyle(load, setUp);
    addAgents(load, setUp);
    addSkills(load, setUp);
    addClaudeServers(load, setUp);
    addUnsized(load, load.settings.at('language'), 'Language', 'a few lines that ask for it');
    if (load.settings.at('disableAllHooks').flag()) return;
    addHooks(load, load.settings.at('hooks'), HOOK_EVENTS);
    for (const { name, hooks } of setUp.plugins) addHooks(load, hooks, HOOK_EVENTS, name);
  },
};

/** A style goes by the name that it states, or else by its file's. A project's wins over the user's. */
function addOutputStyle(load: Load, { userFolder, plugins }: SetUp): void {
  const setting = load.settings.at('outputStyle');
  const name = setting.text() ?? 'default';
  if (name === 'default') return;
  const plugin = plugins.find((other) => name.startsWith(`${other.name}:`));
  const styles = plugin
    ? markdownIn(load, [[pathIn(plugin.folder, 'output-styles'), null]], 'instructions')
    : markdownIn(
        load,
        [...projectPlaces(load, '.claude/output-styles'), [pathIn(userFolder, 'output-styles'), null]],
        'instructions',
      );
  const ownName = plugin ? name.slice(plugin.name.length + 1) : name;
  const style = styles.find((part) =>
    statedName(part) ? statedName(part) === ownName : part.path.endsWith(`/${ownName}.md`),
  );
  if (style) load.add({ ...style, note: 'the output style' });
  else addUnsized(load, setting, `Output style ${name}`, 'built in, or in no file that was found');
}
