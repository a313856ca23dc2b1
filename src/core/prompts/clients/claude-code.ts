import { basename, relative } from 'pathe';
import picomatch from 'picomatch';
import { asStrings } from '../../basics/json';
import { isWithin, pathIn } from '../disk';
import { frontMatterOf } from '../front-matter';
import { configOf } from './config';
import { addWithImports } from './imports';
import type { Client, Load, Part } from './load';
import { addServers } from './servers';
import { addListed, addSkills, bulletOf, headerFault, type Listed, type Place } from './skills';

// From code.claude.com/docs (memory, skills, sub-agents, mcp), as of 2027-01-02.

const OWN_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const STAND_IN_NAMES = ['AGENTS.md', '.claude/AGENTS.md'];
const MANAGED_FILES = [
  '/etc/claude-code/CLAUDE.md',
  '/Library/Application Support/ClaudeCode/CLAUDE.md',
  'C:/Program Files/ClaudeCode/CLAUDE.md',
];

export const claudeCode: Client = {
  id: 'claude-code',
  model: 'claude-opus-5-6',
  signs: ['CLAUDE.md', 'CLAUDE.local.md', '.claude', '.mcp.json'],
  nestedNames: ['CLAUDE.md'],
  load(load) {
    const { workspace, folder } = load;
    const userFolder = workspace.env.CLAUDE_CONFIG_DIR ?? pathIn(workspace.home, '.claude');
    const projectPlaces = workspace.chain(folder).map((path): Place => [pathIn(path, '.claude'), path]);
    const places: Place[] = [[userFolder, null], ...projectPlaces];
    addInstructions(load, userFolder, places);
    const mostChars = workspace.limits.claudeSkillDescriptionChars;
    const line = ({ name, description }: Listed): string => `- ${name}: ${description.slice(0, mostChars)}`;
    addSkills(load, places, { folders: ['skills'], line, isLenient: true });
    for (const place of places) {
      for (const part of markdownIn(load, place, 'commands', 'command')) {
        const name = relative(pathIn(place[0], 'commands'), part.path).slice(0, -'.md'.length);
        addListed(load, part, name.replaceAll('/', ':'), line);
      }
      for (const part of markdownIn(load, place, 'agents', 'agent')) addAgent(load, part);
    }
    const userFile = pathIn(workspace.env.CLAUDE_CONFIG_DIR ?? workspace.home, '.claude.json');
    addServers(load, userFile, folder);
    for (const path of workspace.chain(folder)) addServers(load, pathIn(path, '.mcp.json'), path);
    addServers(load, userFile, folder, ['projects', folder, 'mcpServers']);
  },
};

function addInstructions(load: Load, userFolder: string, places: Place[]): void {
  const { workspace, folder } = load;
  const isExcluded = exclusionsOf(load, places);
  const add = (part: Part | undefined): void => {
    if (!part) return;
    const { document } = part;
    if (isExcluded(part.path))
      load.skipped.push({ document, cause: 'chosen', reason: 'claudeMdExcludes names it' });
    else if (document.bytes.length > workspace.limits.claudeFileBytes)
      load.skipped.push({ document, cause: 'size', reason: 'it is over the size limit for one file' });
    else addWithImports(load, part, { depth: workspace.limits.claudeImportDepth });
  };
  const userFile = pathIn(userFolder, 'CLAUDE.md');
  for (const path of [...MANAGED_FILES, userFile])
    add(load.partAt(path, 'instructions', null, 'bodyWithoutComments'));
  for (const part of startUpRules(load, [userFolder, null])) add(part);
  const partsIn = (path: string, names: string[]): Part[] =>
    names
      .map((name) => pathIn(path, name))
      .filter((file) => file !== userFile)
      .flatMap(
        (file) =>
          load.partAt(
            file,
            'instructions',
            isWithin(workspace.root, path) ? path : null,
            'bodyWithoutComments',
          ) ?? [],
      );
  const ancestry = workspace.ancestry(folder);
  const nearestOwn = ancestry.map((path) => partsIn(path, OWN_NAMES)[0]).findLast(Boolean);
  for (const path of ancestry) {
    partsIn(path, nearestOwn ? OWN_NAMES : STAND_IN_NAMES).forEach(add);
    if (isWithin(workspace.root, path)) startUpRules(load, [pathIn(path, '.claude'), path]).forEach(add);
  }
  for (const path of nearestOwn ? ancestry : []) {
    const other = partsIn(path, OWN_NAMES)[0] ?? nearestOwn;
    const reason = `${workspace.show(other?.path ?? path)} takes its place and does not import it`;
    for (const { document } of partsIn(path, STAND_IN_NAMES))
      if (!load.has(document))
        load.skipped.push({ document, cause: 'shadowed', reason, other: other?.document });
  }
}

function exclusionsOf({ workspace }: Load, places: Place[]): (path: string) => boolean {
  const globs = places
    .flatMap(([place]) => ['settings.json', 'settings.local.json'].map((name) => pathIn(place, name)))
    .flatMap((path) => asStrings(configOf(workspace.open(path)).claudeMdExcludes));
  return picomatch(globs.filter(Boolean), { dot: true });
}

/** Those with `paths` are put aside for when a matching file is read. */
function startUpRules(load: Load, place: Place): Part[] {
  return markdownIn(load, place, 'rules', 'rule').filter((part) => {
    const globs = frontMatterOf(part.document).globs('paths');
    load.scopedRules.push({ document: part.document, scope: part.scope, key: 'paths', globs });
    if (globs.length > 0) load.add({ ...part, note: `when it reads ${globs.join(', ')}` }, load.onDemand);
    return globs.length === 0;
  });
}

function addAgent(load: Load, part: Part): void {
  const fault = headerFault(part);
  if (!fault) addListed(load, part, frontMatterOf(part.document).text('name'), bulletOf);
  else if (!/^readme/i.test(basename(part.path))) load.skipped.push(fault);
}

function markdownIn(load: Load, [place, scope]: Place, name: string, kind: Part['kind']): Part[] {
  const paths = load.filesIn(pathIn(place, name)).filter((path) => path.endsWith('.md'));
  return paths.flatMap(
    (path) => load.partAt(path, kind, scope, kind === 'rule' ? 'bodyWithoutComments' : 'body') ?? [],
  );
}
