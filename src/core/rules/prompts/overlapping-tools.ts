import { findToolOverlaps } from '../../analysis/tool-overlap';
import { about, type Draft, type PromptRule } from './rule';
import { placeOf, severityOf } from './tool-places';

const WORDS = {
  'same-name': ['has the same name as', 'Drop or rename one.'],
  'same-description': ['has the same description as', 'Say what sets each apart, or drop one.'],
  deprecated: ['is deprecated in favour of', 'Leave it out of the list.'],
} as const;

export const overlappingTools: PromptRule = {
  id: 'overlapping-tools',
  name: 'Two tools do the same',
  check: ({ toolSets }) =>
    toolSets.flatMap(({ tools, sizer }) =>
      findToolOverlaps(tools).map(({ tool, other, reason }): Draft => ({
        at: placeOf(tool),
        severity: severityOf(tool),
        title: `${tool.name} overlaps ${other.name}`,
        message: `${tool.name} (${about(sizer.tool(tool))}) ${WORDS[reason][0]} ${other.name}, and the model is offered both.`,
        remedy: WORDS[reason][1],
        tokens: sizer.tool(tool),
        related: [{ ...placeOf(other), message: 'The other tool' }],
      })),
    ),
};
