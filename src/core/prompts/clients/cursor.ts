import { basename } from 'pathe';
import { pathIn } from '../disk';
import { frontMatterOf } from '../front-matter';
import { addWithImports } from './imports';
import type { Client, Load } from './load';
import { addServers } from './servers';
import { addListed, addSkills, bulletOf, placesOf } from './skills';

// From cursor.com/docs (rules, skills), as of 2027-01-02. Cursor is closed source, and its user
// and team rules are in no file.

export const cursor: Client = {
  id: 'cursor',
  model: 'claude-sonnet-5-6',
  signs: ['.cursor', '.cursorrules'],
  nestedNames: ['AGENTS.md'],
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
    const places = placesOf(load);
    addSkills(load, places, {
      folders: ['.agents/skills', '.cursor/skills', '.claude/skills', '.codex/skills'],
      line: bulletOf,
    });
    for (const [place, scope] of places) addServers(load, pathIn(place, '.cursor/mcp.json'), scope ?? folder);
  },
};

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
  else if (header.text('description')) addListed(load, part, basename(path), bulletOf);
  else load.add({ ...part, note: 'when you mention it' }, load.onDemand);
}
