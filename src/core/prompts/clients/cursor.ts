import { basename } from 'pathe';
import { pathIn } from '../disk';
import { frontMatterOf } from '../front-matter';
import { addWithImports } from './imports';
import { addListed, bulletOf, manualOnly, missingKeys, statedName } from './listing';
import type { Client, Load, ServerRules } from './load';
import { addServers, BRACED_VARIABLE } from './servers';
import { projectPlaces, skillsIn, wrongFileName, type Place } from './skills';

// From cursor.com/docs (rules, skills), as of 2027-01-02. Cursor is closed source, and its user
// and team rules are in no file.

const SKILL_FOLDERS = ['.agents/skills', '.cursor/skills', '.claude/skills', '.codex/skills'];

const servers: ServerRules = {
  toolName: (server, tool) => `mcp__${server}__${tool}`,
  isDeferred: () => true,
  variable: BRACED_VARIABLE,
  environment: ({ workspace }) => workspace.env,
};

export const cursor: Client = {
  id: 'cursor',
  model: 'claude-sonnet-5-6',
  signs: ['.cursor', '.cursorrules'],
  nestedNames: ['AGENTS.md'],
  servers,
  load(load) {
    const { workspace, folder } = load;
    const chain = workspace.chain(folder);
    for (const path of chain) {
      for (const file of load.filesIn(pathIn(path, '.cursor/rules'))) addRule(load, file, path);
      for (const name of path === chain[0] ? ['.cursorrules', 'AGENTS.md', 'CLAUDE.md'] : ['AGENTS.md']) {
        const part = load.partAt(pathIn(path, name), 'instructions', path);
        if (part) load.add(part);
      }
    }
    addSkills(load);
    for (const path of [workspace.home, ...chain]) {
      const table = load.read(pathIn(path, '.cursor/mcp.json')).at('mcpServers');
      addServers(load, table, { folder: path === workspace.home ? folder : path });
    }
  },
};

function addSkills(load: Load): void {
  const own = SKILL_FOLDERS.map((name): Place => [pathIn(load.workspace.home, name), null]);
  addListed(load, skillsIn(load, [...own, ...projectPlaces(load, ...SKILL_FOLDERS)], { depth: 1 }), {
    keepsNamesakes: true,
    nameOf: statedName,
    refusal: (part) => wrongFileName(part) ?? missingKeys(part, 'name', 'description'),
    unlisted: manualOnly,
    line: bulletOf,
  });
}

function addRule(load: Load, path: string, scope: string): void {
  const part = /(?<!readme)\.mdc?$/i.test(path) && load.partAt(path, 'rule', scope, 'body');
  if (!part) return;
  const { document } = part;
  if (!path.endsWith('.mdc')) {
    load.skipped.push({ document, cause: 'name', reason: 'only files that end in .mdc count as rules' });
    return;
  }
  const header = frontMatterOf(document);
  const globs = header.globs('globs');
  if (header.isTrue('alwaysApply')) return addWithImports(load, part, { depth: 1 });
  load.scopedRules.push({ document, scope, key: 'globs', globs });
  if (globs.length > 0) load.add({ ...part, note: `when it works on ${globs.join(', ')}` }, load.onDemand);
  else if (header.text('description'))
    addListed(load, [part], { nameOf: () => basename(path), line: bulletOf });
  else load.add({ ...part, note: 'when you mention it' }, load.onDemand);
}
