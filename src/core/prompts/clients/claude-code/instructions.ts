import picomatch from 'picomatch';
import { MANAGED_FOLDERS } from '../../../agents/claude-code';
import { isWithin, pathIn } from '../../disk';
import { frontMatterOf } from '../../front-matter';
import { isUsableGlob } from '../../globs';
import { addImports, addWithImports, type ImportRules } from '../imports';
import { byChoice, type Refusal } from '../listing';
import type { Load, Part } from '../load';
import { markdownIn, type Place } from '../skills';
import type { SetUp } from './set-up';

const OWN_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md'];
const LOCAL_NAME = 'CLAUDE.local.md';
const STAND_IN_NAMES = ['AGENTS.md', '.claude/AGENTS.md'];

/** The organisation's file, the user's, and then each folder's from the top down. */
export function addInstructions(load: Load, setUp: SetUp): void {
  const { userRules, projectRules } = importRulesOf(load, setUp);
  for (const folder of [...MANAGED_FOLDERS, setUp.userFolder])
    addWithImports(
      load,
      load.partAt(pathIn(folder, 'CLAUDE.md'), 'instructions', null, 'bodyWithoutComments'),
      userRules,
    );
  addRuleFiles(load, [pathIn(setUp.userFolder, 'rules'), null], userRules);
  addProjectFiles(load, setUp, projectRules);
}

function addProjectFiles(load: Load, { userFolder }: SetUp, rules: ImportRules): void {
  const { workspace } = load;
  const scopeOf = (folder: string): string | null => (isWithin(workspace.root, folder) ? folder : null);
  const partsIn = (folder: string, names: string[]): Part[] =>
    names
      .map((name) => pathIn(folder, name))
      .filter((path) => path !== pathIn(userFolder, 'CLAUDE.md'))
      .flatMap((path) => load.partAt(path, 'instructions', scopeOf(folder), 'bodyWithoutComments') ?? []);
  const firstOwn = (folder: string): Part | undefined =>
    partsIn(folder, [...OWN_NAMES, LOCAL_NAME]).find((part) => !rules.refusal?.(part));
  const ancestry = workspace.ancestry(load.folder);
  const nearestOwn = ancestry.map(firstOwn).findLast(Boolean);
  for (const folder of ancestry) {
    for (const part of partsIn(folder, nearestOwn ? OWN_NAMES : [...OWN_NAMES, ...STAND_IN_NAMES]))
      addWithImports(load, part, rules);
    if (scopeOf(folder)) addRuleFiles(load, [pathIn(folder, '.claude/rules'), folder], rules);
    for (const part of partsIn(folder, [LOCAL_NAME])) addWithImports(load, part, rules);
  }
  if (!nearestOwn) return;
  for (const folder of ancestry) {
    const { path, document: other } = firstOwn(folder) ?? nearestOwn;
    const reason = `${workspace.show(path)} takes its place and does not import it`;
    for (const { document } of partsIn(folder, STAND_IN_NAMES))
      if (!load.has(document)) load.skipped.push({ document, cause: 'shadowed', reason, other });
  }
}

/** A rule with `paths` waits for a matching file, though what it imports does not. */
function addRuleFiles(load: Load, place: Place, rules: ImportRules): void {
  for (const part of markdownIn(load, [place], 'rule', 'bodyWithoutComments')) {
    const globs = frontMatterOf(part.document).globs('paths');
    load.scopedRules.push({ document: part.document, scope: part.scope, key: 'paths', globs });
    const note = scopeNote(part);
    if (!note || rules.refusal?.(part)) addWithImports(load, part, rules);
    else if (load.add({ ...part, note }, load.onDemand)) addImports(load, part, rules);
  }
}

/** When a rule or a skill with `paths` comes in. Undefined for one that is there from the start. */
export function scopeNote({ document }: Part): string | undefined {
  const globs = frontMatterOf(document).globs('paths');
  return globs.every((glob) => glob === '**' || glob === '**/**')
    ? undefined
    : `when it reads ${globs.join(', ')}`;
}

function importRulesOf(
  load: Load,
  { projectState }: SetUp,
): Record<'userRules' | 'projectRules', ImportRules> {
  const { limits } = load;
  const isExcluded = picomatch(load.settings.at('claudeMdExcludes').texts().filter(isUsableGlob), {
    dot: true,
  });
  const refusal = ({ path, document }: Part): Refusal | undefined => {
    if (isExcluded(path)) return byChoice('claudeMdExcludes names it');
    if (document.bytes.length <= limits.claudeFileBytes) return undefined;
    return { cause: 'size', reason: 'it is over the size limit for one file' };
  };
  // Approval differs from machine to machine, so the findings on a lower folder take it as given.
  const isApproved =
    load.above !== undefined || projectState.at('hasClaudeMdExternalIncludesApproved').flag();
  const unapproved = ({ kind, path }: Part): Refusal | undefined =>
    kind === 'import' && !isApproved && !isWithin(load.folder, path)
      ? byChoice('an import from outside the start folder waits for your approval in Claude Code')
      : undefined;
  const depth = limits.claudeImportDepth;
  return {
    userRules: { depth, refusal },
    projectRules: { depth, refusal: (part) => refusal(part) ?? unapproved(part) },
  };
}
