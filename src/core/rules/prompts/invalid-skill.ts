import type { Load, Part, Skipped } from '../../prompts/clients/load';
import { folderName, isSkillPath } from '../../prompts/clients/skills';
import { openingOf } from '../../prompts/document';
import { frontMatterOf } from '../../prompts/front-matter';
import { misplacedSkills } from './misplaced-skills';
import type { Draft, PromptRule } from './rule';

const PORTABLE_NAME = /^[a-z\d-]+$/;

export const invalidSkill: PromptRule = {
  id: 'invalid-skill',
  name: "A skill breaks a client's rules",
  check: (survey) =>
    survey.loads
      .flatMap((load) => [
        ...load.skipped.flatMap((skipped) => skippedSkill(load, skipped) ?? []),
        ...misplacedSkills(survey, load),
        ...(load.client.id === 'copilot' ? load.onDemand : []).flatMap((part) => unlikeItsFolder(part) ?? []),
      ])
      // The first finding at a place stands for all.
      .sort((a, b) => Number(b.severity === 'warning') - Number(a.severity === 'warning')),
};

function skippedSkill(
  { client, clientName: name, workspace }: Load,
  { document, cause, reason, at }: Skipped,
): Draft | undefined {
  if (cause === 'chosen' || !isSkillPath(document.file) || !document.text.trim()) return undefined;
  // A skill in another client's folder may be meant for that client alone.
  const owners = /(?:^|\/)(\.\w+)\/skills\//.exec(workspace.show(document.file));
  const isForOther = owners !== null && !client.signs.some((sign) => sign.startsWith(owners[1] ?? ''));
  return {
    at: at ?? openingOf({ document }),
    severity: isForOther ? 'info' : 'warning',
    title: `${name} skips this skill`,
    message: `${name} skips this skill, because ${reason}.`,
    remedy:
      cause === 'name'
        ? 'Keep it as skills/<name>/SKILL.md.'
        : 'Start the file with a short name and description between two lines of “---”, and save it as plain UTF-8.',
  };
}

/** VS Code's documentation asks for the folder's name. Copilot CLI loads the skill all the same. */
function unlikeItsFolder(part: Part): Draft | undefined {
  const header = frontMatterOf(part.document);
  const [at, folder] = [header.field('name'), folderName(part)];
  if (part.kind !== 'skill' || !at || header.text('name') === folder) return undefined;
  return {
    at,
    severity: 'info',
    title: 'The name differs from the folder’s',
    message: `VS Code asks for a skill's name to equal its folder's (${folder}). Copilot CLI loads it all the same.`,
    remedy: 'Rename the skill or its folder.',
    fixes: PORTABLE_NAME.test(folder)
      ? [{ title: `Name it ${folder}`, edits: [{ ...at, text: `name: ${folder}` }] }]
      : [],
  };
}
