import { basename } from 'pathe';
import { pathIn } from '../disk';
import { frontMatterOf } from '../front-matter';
import { addWithImports, MOST_IMPORT_DEPTH } from './imports';
import type { Client, Load } from './load';
import { addServers } from './servers';
import { addListed, addSkills, bulletOf, placesOf } from './skills';

// The harness that VS Code shares with Copilot CLI, from code.visualstudio.com/docs/agents and
// docs.github.com/copilot, as of 2027-01-02. It defines no order among its files.

const IMPORTING_NAMES = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md'];

export const copilot: Client = {
  id: 'copilot',
  model: 'claude-sonnet-5-6',
  signs: [
    ...['copilot-instructions.md', 'instructions', 'skills', 'agents', 'prompts'].map(
      (name) => `.github/${name}`,
    ),
    '.vscode/mcp.json',
  ],
  nestedNames: ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'],
  load(load) {
    const { workspace, folder } = load;
    const userFolder = pathIn(workspace.home, '.copilot');
    const chain = workspace.chain(folder);
    addInstructions(load, pathIn(userFolder, 'copilot-instructions.md'), null);
    addScoped(load, pathIn(userFolder, 'instructions'), null);
    for (const path of chain) {
      for (const name of [...IMPORTING_NAMES, 'GEMINI.md']) addInstructions(load, pathIn(path, name), path);
      addScoped(load, pathIn(path, '.github/instructions'), path);
      addInvoked(load, path);
    }
    addSkills(load, [[userFolder, null]], { folders: ['skills'], line: bulletOf });
    addSkills(load, placesOf(load).slice(1), {
      folders: ['.github/skills', '.claude/skills', '.agents/skills'],
      line: bulletOf,
    });
    addServers(load, pathIn(userFolder, 'mcp-config.json'), folder);
    for (const path of chain) {
      addServers(load, pathIn(path, '.vscode/mcp.json'), path, ['servers']);
      addServers(load, pathIn(path, '.mcp.json'), path);
    }
  },
};

function addInstructions(load: Load, path: string, scope: string | null): void {
  const part = load.partAt(path, 'instructions', scope);
  if (!part || load.has(part.document)) return;
  const { document } = part;
  if (load.always.some((other) => other.document.text === document.text))
    load.skipped.push({ document, cause: 'chosen', reason: 'an identical copy is loaded' });
  else if (path.endsWith('GEMINI.md')) load.add(part);
  else addWithImports(load, part, { depth: MOST_IMPORT_DEPTH, isWithinRepository: true });
}

function addScoped(load: Load, folder: string, scope: string | null): void {
  for (const path of load.filesIn(folder).filter((file) => file.endsWith('.md'))) {
    const part = load.partAt(path, 'rule', scope, 'body');
    if (!part) continue;
    const { document } = part;
    const header = frontMatterOf(document);
    const globs = header.globs('applyTo');
    if (!path.endsWith('.instructions.md')) {
      // Without a scope, it is a page that other instructions link to.
      if (globs.length > 0)
        load.skipped.push({ document, cause: 'name', reason: 'its name does not end in .instructions.md' });
      continue;
    }
    load.scopedRules.push({ document, scope, key: 'applyTo', globs });
    if (globs.some((glob) => glob === '**' || glob === '**/*')) load.add(part);
    else if (globs.length > 0)
      load.add({ ...part, note: `when it works on ${globs.join(', ')}` }, load.onDemand);
    else if (header.text('description')) addListed(load, part, basename(path), bulletOf);
    else load.add({ ...part, note: 'when you attach it' }, load.onDemand);
  }
}

function addInvoked(load: Load, folder: string): void {
  for (const [name, kind] of [
    ['agents', 'agent'],
    ['prompts', 'command'],
  ] as const) {
    for (const path of load.filesIn(pathIn(folder, `.github/${name}`))) {
      const part =
        path.endsWith(kind === 'agent' ? '.md' : '.prompt.md') && load.partAt(path, kind, folder, 'body');
      if (part) load.add({ ...part, note: 'when you choose it' }, load.onDemand);
    }
  }
}
