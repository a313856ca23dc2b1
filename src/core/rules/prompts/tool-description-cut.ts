import { preview } from '../../model/display';
import { withCommas, type Draft, type PromptRule } from './rule';
import { placeOf } from './tool-places';

export const toolDescriptionCut: PromptRule = {
  id: 'tool-description-cut',
  name: "A client cuts a tool's description",
  check({ toolSets, workspace }) {
    const mostChars = workspace.limits.claudeToolDescriptionChars;
    if (workspace.settings.clients?.includes('claude-code') === false) return [];
    return toolSets
      .flatMap(({ tools }) => tools)
      .filter(({ isMcp, description }) => isMcp && description.trimEnd().length > mostChars)
      .map((tool): Draft => ({
        at: placeOf(tool, 'description'),
        severity: 'warning',
        title: `Claude Code cuts the description of ${tool.name}`,
        message:
          `The description of ${tool.name} has ${withCommas(tool.description.length)} characters. Claude Code keeps ` +
          `${withCommas(mostChars)}, and drops all from “${preview(tool.description.slice(mostChars), 40)}”.`,
        remedy: 'Put what matters first, and move the rest into the descriptions of its parameters.',
      }));
  },
};
