import { dirname } from 'pathe';
import type { ClientLimits } from '../../model/clients';
import { quote, withCommas } from '../../wording/quantities';
import type { Located } from '../../prompts/document';
import { placeOf } from '../../prompts/json/tool-places';
import type { Tool } from '../../prompts/pieces';
import { severityOf, type Draft, type PromptRule } from './rule';

export const toolDescriptionCut: PromptRule = {
  id: 'tool-description-cut',
  name: "A client cuts a tool's description",
  check({ toolSets, workspace }) {
    if (workspace.settings.clients?.includes('claude-code') === false) return [];
    return toolSets
      .flatMap(({ tools }) => tools)
      .flatMap((tool) => judge(tool, workspace.limitsAt(dirname(tool.document.file))) ?? []);
  },
};

/** By default Claude Code finds a tool by search, and only the larger limit applies. */
function judge(tool: Tool, limits: ClientLimits): Draft | undefined {
  const { length } = tool.description.trimEnd();
  const isAlwaysCut = length > limits.claudeSearchedToolDescriptionChars;
  const mostChars = isAlwaysCut
    ? limits.claudeSearchedToolDescriptionChars
    : limits.claudeToolDescriptionChars;
  if (!tool.isMcp || length <= mostChars) return undefined;
  return {
    at: cutPart(tool, mostChars),
    severity: isAlwaysCut ? severityOf(tool) : 'info',
    title: `Claude Code ${isAlwaysCut ? 'cuts' : 'may cut'} the description of ${tool.name}`,
    message:
      `The description of ${tool.name} has ${withCommas(length)} characters. ` +
      `${isAlwaysCut ? '' : 'With tool search off, or alwaysLoad on, '}Claude Code keeps ${withCommas(mostChars)}` +
      `${isAlwaysCut ? ' at most' : ''}, and drops all from ${quote(tool.description.slice(mostChars), 40)}.`,
    remedy: 'Put what matters first, and move the rest into the descriptions of its parameters.',
  };
}

function cutPart(tool: Tool, mostChars: number): Located {
  const at = placeOf(tool, 'description');
  // In the source, an escape is one character of the text.
  const kept = new RegExp(`^"(?:\\\\u.{4}|\\\\.|.){${Math.floor(mostChars)}}`).exec(at.document.slice(at));
  return { ...at, start: at.start + (kept?.[0].length ?? 0) };
}
