import { basename, dirname } from 'pathe';
import { CLIENT_NAMES } from '../../model/clients';
import { withCommas } from '../../wording/quantities';
import type { Load, Part } from '../../prompts/clients/load';
import { openingOf, type Document } from '../../prompts/document';
import { frontMatterOf } from '../../prompts/front-matter';
import type { Draft, PromptRule } from './rule';

const LEGAL_NAME = /^[a-z\d-]+$/;

export const invalidSkill: PromptRule = {
  id: 'invalid-skill',
  name: "A skill breaks a client's rules",
  check: ({ loads }) =>
    loads.flatMap((load) => [
      ...load.skipped
        .filter(({ document }) => isSkillFile(document))
        .map(({ document, reason }): Draft => ({
          at: openingOf({ document }),
          severity: 'warning',
          title: `${CLIENT_NAMES[load.client.id]} skips this skill`,
          message: `${CLIENT_NAMES[load.client.id]} skips this skill, because ${reason}.`,
          remedy:
            'A skill is a SKILL.md that starts with a name and a description between two lines of “---”.',
        })),
      ...(load.client.id === 'copilot' ? load.onDemand.filter(({ kind }) => kind === 'skill') : []).flatMap(
        (part) => copilotFaults(load, part),
      ),
    ]),
};

export function isSkillFile({ file }: Document): boolean {
  return /\/skill\.md$/i.test(file);
}

function copilotFaults({ workspace: { limits } }: Load, { document, path }: Part): Draft[] {
  const header = frontMatterOf(document);
  const [name, description] = [header.field('name'), header.field('description')];
  const folder = basename(dirname(path));
  const isLegal = (text: string): boolean =>
    LEGAL_NAME.test(text) && text.length <= limits.copilotSkillNameChars;
  // A skill in another client's folder may be meant for that client alone.
  const severity = path.includes('/.github/skills/') ? 'warning' : 'info';
  const drafts: Draft[] = [];
  if (name && (header.text('name') !== folder || !isLegal(folder))) {
    drafts.push({
      at: name,
      severity,
      title: 'Copilot does not accept this name',
      message: `Copilot needs a skill's name to equal its folder's (${folder}), in at most ${limits.copilotSkillNameChars} lower-case letters, digits and hyphens.`,
      remedy: 'Rename the skill or its folder.',
      fixes: isLegal(folder)
        ? [{ title: `Name it ${folder}`, edits: [{ ...name, text: `name: ${folder}` }] }]
        : [],
    });
  }
  const { length } = header.text('description');
  if (description && length > limits.copilotSkillDescriptionChars) {
    drafts.push({
      at: description,
      severity,
      title: 'The description is too long for Copilot',
      message: `The description has ${withCommas(length)} characters, and Copilot allows ${withCommas(limits.copilotSkillDescriptionChars)}.`,
      remedy: 'Say when to use the skill, and move the rest into its body.',
    });
  }
  return drafts;
}
