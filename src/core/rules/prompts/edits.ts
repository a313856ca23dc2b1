import type { Edit, Located } from '../../prompts/document';
import { editsToMove, type MoveRequest } from '../../prompts/moves';
import { slotsIn, type Prompt } from '../../prompts/pieces';
import { PLAIN_READER } from '../../prompts/readers';
import type { Survey } from '../../prompts/survey';
import type { DraftFix } from './rule';

/** Adds a paragraph where the text before `end` stops. */
export function appendAt({ document, end }: Located, paragraph: string): Edit {
  const offset = document.text.slice(0, end).trimEnd().length;
  return { document, start: offset, end: offset, text: offset === 0 ? paragraph : `\n\n${paragraph}` };
}

/** None where the move might change the meaning of this prompt, or of another that holds the same value. */
export function moveFixes(survey: Survey, prompt: Prompt, title: string, request: MoveRequest): DraftFix[] {
  const holdsIt = (other: Prompt): boolean =>
    other !== prompt &&
    slotsIn(other.pieces).some(
      ({ document, start }) => document === request.at.document && start === request.at.start,
    );
  const reader = survey.readers.get(prompt.document) ?? PLAIN_READER;
  const edits = !survey.prompts.get(prompt.document)?.some(holdsIt) && editsToMove(prompt, reader, request);
  return edits ? [{ title, edits }] : [];
}
