import type { Load } from '../../prompts/clients/load';
import { pathIn } from '../../prompts/disk';
import { openingOf } from '../../prompts/document';
import { frontMatterOf } from '../../prompts/front-matter';
import type { Survey } from '../../prompts/survey';
import type { Draft } from './rule';

/** Skills in `.claude` that lie near the right place, but where no client in use looks. */
export function misplacedSkills({ workspace, clientDocuments }: Survey, { client, folder }: Load): Draft[] {
  const home = pathIn(folder, '.claude');
  if (client.id !== 'claude-code' || !workspace.kindOf(home)) return [];
  const pathsIn = (path: string): string[] =>
    workspace.kindOf(path) === 'folder'
      ? workspace.disk.list(path).map(({ name }) => pathIn(path, name))
      : [];
  const paths = [
    ...pathsIn(pathIn(home, 'skills')).filter((path) => /(?<!readme)\.md$/i.test(path)),
    ...[home, ...pathsIn(home), ...pathsIn(pathIn(home, 'skill'))].map((path) => pathIn(path, 'SKILL.md')),
  ];
  return [...new Set(paths)].flatMap((path): Draft | [] => {
    const document = workspace.open(path);
    if (!document || clientDocuments.has(document) || !frontMatterOf(document).text('description')) return [];
    return {
      at: openingOf({ document }),
      severity: 'warning',
      title: 'Claude Code never finds this skill',
      message:
        'Claude Code never finds this skill, because it looks only for .claude/skills/<name>/SKILL.md.',
      remedy: 'Move it there.',
    };
  });
}
