// Similar wording is a poor sign of overlap: "list issues" and "list commits" read alike and differ
// plainly. Only what the definitions themselves prove counts here.
import { bareName, withoutServer } from '../../agents/tools';

/** Anthropic's tool search guide, as of 2027-01-02, says that selection worsens beyond 30 to 50 tools. */
export const TOO_MANY_TOOLS = 50;

export interface ToolSummary {
  /** With or without a server's prefix, as in `mcp__files__read`. */
  name: string;
  description: string;
}

export interface ToolOverlap<Tool> {
  /** The one to drop or rename: the deprecated one, or else the later. */
  tool: Tool;
  other: Tool;
  reason: 'same-name' | 'same-description' | 'deprecated';
}

/** A guess: shorter descriptions, such as "TODO", are equal by accident. */
const LEAST_DESCRIPTION_CHARS = 16;
const SUCCESSOR =
  /\b[Dd](?:eprecated|EPRECATED)\b.{0,80}?\b(?:[Uu]se|favou?r of|by) (?:the )?[`'"]?([\w-]+)/s;

/** At most one overlap for each tool. */
export function findToolOverlaps<Tool extends ToolSummary>(tools: readonly Tool[]): ToolOverlap<Tool>[] {
  const byName = firstByKey(tools, ({ name }) => nameKey(name));
  const byDescription = firstByKey(tools, descriptionKey);
  return tools.flatMap((tool): ToolOverlap<Tool> | [] => {
    const candidates = [
      ['deprecated', byName.get(nameKey(SUCCESSOR.exec(tool.description)?.[1] ?? ''))],
      ['same-name', byName.get(nameKey(tool.name))],
      ['same-description', byDescription.get(descriptionKey(tool))],
    ] as const;
    const [reason, other] = candidates.find(([, found]) => found && found !== tool) ?? [];
    return reason && other ? { tool, other, reason } : [];
  });
}

function firstByKey<Tool>(tools: readonly Tool[], keyOf: (tool: Tool) => string): Map<string, Tool> {
  const map = new Map(tools.toReversed().map((tool) => [keyOf(tool), tool]));
  map.delete('');
  return map;
}

function nameKey(name: string): string {
  return bareName(withoutServer(name));
}

function descriptionKey({ description }: ToolSummary): string {
  const key = description.toLowerCase().replace(/\s+/g, ' ').trim();
  return key.length < LEAST_DESCRIPTION_CHARS ? '' : key;
}

export const OVERLAP_WORDS: Record<ToolOverlap<unknown>['reason'], string> = {
  'same-name': 'has the same name as',
  'same-description': 'has the same description as',
  deprecated: 'is deprecated in favour of',
};
