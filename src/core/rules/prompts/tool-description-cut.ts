import { quote, withCommas } from '../../wording/quantities';
import type { Located } from '../../prompts/document';
import { placeOf } from '../../prompts/json/tool-places';
import type { Tool } from '../../prompts/pieces';
import { severityOf, type Draft, type PromptRule } from './rule';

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
        at: cutPart(tool, mostChars),
        severity: severityOf(tool),
        title: `Claude Code cuts the description of ${tool.name}`,
        message:
          `The description of ${tool.name} has ${withCommas(tool.description.length)} characters. Claude Code keeps ` +
          `${withCommas(mostChars)}, and drops all from ${quote(tool.description.slice(mostChars), 40)}.`,
        remedy: 'Put what matters first, and move the rest into the descriptions of its parameters.',
      }));
  },
};

function cutPart(tool: Tool, mostChars: number): Located {
  const at = placeOf(tool, 'description');
  // In the source, an escape is one character of the text.
  const kept = new RegExp(`^"(?:\\\\u.{4}|\\\\.|.){${Math.floor(mostChars)}}`).exec(at.document.slice(at));
  return { ...at, start: at.start + (kept?.[0].length ?? 0) };
}
