import { pathIn } from '../../disk';
import { frontMatterOf } from '../../front-matter';
import { addWithImports, MOST_IMPORT_DEPTH } from '../imports';
import { addListed, byChoice } from '../listing';
import type { Load, Part } from '../load';
import { markdownIn, type Place } from '../skills';

const NAMES = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
const EVERY_FILE = /^(?:|\*|\*\*|\*\*\/\*)$/;

export function addInstructions(load: Load, userFolder: string): void {
  const { folders } = load.place;
  addFile(load, pathIn(userFolder, 'copilot-instructions.md'), null);
  for (const folder of folders) for (const name of NAMES) addFile(load, pathIn(folder, name), folder);
  const places = folders.map((folder): Place => [pathIn(folder, '.github/instructions'), folder]);
  for (const part of markdownIn(
    load,
    [[pathIn(userFolder, 'instructions'), null], ...places],
    'rule',
    'whole',
  ))
    addOwnRule(load, part);
  const claudePlaces = folders.map((folder): Place => [pathIn(folder, '.claude/rules'), folder]);
  for (const part of markdownIn(load, claudePlaces, 'rule', 'whole'))
    addRule(load, part, frontMatterOf(part.document).globs('paths'));
}

function addFile(load: Load, path: string, scope: string | null): void {
  const part = load.partAt(path, 'instructions', scope);
  if (!part || load.has(part.document)) return;
  const { document } = part;
  if (load.always.some((other) => other.document.text === document.text))
    load.skipped.push({ document, ...byChoice('an identical copy is loaded') });
  else if (path.endsWith('GEMINI.md')) load.add(part);
  else addWithImports(load, part, { depth: MOST_IMPORT_DEPTH, isWithinRepository: true });
}

function addOwnRule(load: Load, part: Part): void {
  const { document, scope, path } = part;
  const header = frontMatterOf(document);
  const globs = header.globs('applyTo');
  if (!path.endsWith('.instructions.md')) {
    // Without a scope, it is a page that other instructions link to.
    if (globs.length > 0)
      load.skipped.push({ document, cause: 'name', reason: 'its name does not end in .instructions.md' });
  } else if (header.globs('excludeAgent').includes('coding-agent')) {
    load.skipped.push({ document, ...byChoice('excludeAgent keeps it from the coding agent') });
  } else {
    load.scopedRules.push({ document, scope, key: 'applyTo', globs });
    addRule(load, part, globs);
  }
}

/** A rule without a scope is sent whole. One with a scope gets a row in a table, for the model to read when it applies. */
function addRule(load: Load, part: Part, globs: string[]): void {
  const patterns = globs.join(', ');
  if (EVERY_FILE.test(patterns)) return void load.add(part);
  const name = load.workspace.show(part.path);
  addListed(load, [{ ...part, note: `when it works on ${patterns}` }], {
    nameOf: () => name,
    line: () => `| ${patterns} | '${name}' | ${frontMatterOf(part.document).text('description')} |`,
  });
}
