import { findToolOverlaps, OVERLAP_WORDS } from '../../analysis/activity/tool-overlap';
import { aboutTokens } from '../../wording/quantities';
import { placeOf } from '../../prompts/json/tool-places';
import { severityOf, type Draft, type PromptRule } from './rule';

const REMEDIES = {
  'same-name': 'Drop or rename one.',
  'same-description': 'Say what sets each apart, or drop one.',
  deprecated: 'Leave it out of the list.',
};

export const overlappingTools: PromptRule = {
  id: 'overlapping-tools',
  name: 'Two tools do the same',
  check: ({ toolSets }) =>
    toolSets.flatMap(({ tools, sizer }) =>
      findToolOverlaps(tools).map(({ tool, other, reason }): Draft => ({
        at: placeOf(tool),
        severity: severityOf(tool),
        title: `${tool.name} overlaps ${other.name}`,
        message: `${tool.name} (${aboutTokens(sizer.tool(tool))}) ${OVERLAP_WORDS[reason]} ${other.name}, and the model is offered both.`,
        remedy: REMEDIES[reason],
        tokens: sizer.tool(tool),
        related: [{ ...placeOf(other), message: 'The other tool' }],
      })),
    ),
};
