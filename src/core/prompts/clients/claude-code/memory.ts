import { MOST_PROJECT_NAME_CHARS, projectNameOf } from '../../../agents/claude-code';
import { pathFrom, pathIn } from '../../disk';
import { spanTester, type Document } from '../../document';
import { frontMatterOf } from '../../front-matter';
import { outlineOf } from '../../markdown';
import type { ClientLimits } from '../../../model/clients';
import { foldersIn } from '../find-files';
import { pathsNamedBy } from '../from-settings';
import { byChoice } from '../listing';
import type { Load } from '../load';
import { variableOf, type SetUp } from './set-up';

/** The index of the notes that Claude Code keeps on a repository. */
export function addMemory(load: Load, { userFolder }: SetUp): void {
  if (load.above) return;
  const chosen = load.settings.at('autoMemoryDirectory');
  const folder = chosen.isSet
    ? pathsNamedBy(load, chosen.last(), load.folder)[0]
    : usualFolder(load, userFolder);
  const part =
    folder && load.partAt(pathIn(folder, 'MEMORY.md'), 'instructions', null, 'bodyWithoutComments');
  if (!part) return;
  const isOff =
    load.settings.at('autoMemoryEnabled').flag() === false ||
    /^(?:1|true)$/.test(variableOf(load, 'CLAUDE_CODE_DISABLE_AUTO_MEMORY') ?? '');
  if (isOff) load.skipped.push({ document: part.document, ...byChoice('auto memory is off') });
  else load.add({ ...part, cutAt: cutOf(part.document, load.limits), note: 'auto memory' });
}

function usualFolder(load: Load, userFolder: string): string | undefined {
  const projects = pathIn(userFolder, 'projects');
  const name = projectNameOf(mainCheckout(load));
  const folder =
    name.length <= MOST_PROJECT_NAME_CHARS
      ? pathIn(projects, name)
      : foldersIn(load.workspace, projects).find((path) =>
          path.includes(name.slice(0, MOST_PROJECT_NAME_CHARS)),
        );
  return folder && pathIn(folder, 'memory');
}

/** All worktrees of a repository share its memory. */
function mainCheckout({ workspace, place, folder }: Load): string {
  const [root = folder] = place.folders;
  const link = /^gitdir: (.+)\/\.git\/worktrees\//.exec(workspace.open(pathIn(root, '.git'))?.text ?? '');
  return link?.[1] ? pathFrom(root, link[1]) : root;
}

/** The start of the first line that is past either limit. Comments and leading blank lines do not count. */
function cutOf(document: Document, limits: ClientLimits): number | undefined {
  const isInComment = spanTester(outlineOf(document).comments);
  const { bodyStart } = frontMatterOf(document);
  let [lineCount, chars] = [0, 0];
  for (const { 0: line, index } of document.text.trimEnd().matchAll(/^.*$/gm)) {
    if (index < bodyStart || isInComment(index) || (lineCount === 0 && !line.trim())) continue;
    if (++lineCount > limits.claudeMemoryLines) return index;
    if (chars + line.length > limits.claudeMemoryChars)
      return lineCount > 1 ? index : index + limits.claudeMemoryChars;
    chars += line.length + 1;
  }
  return undefined;
}
