import { preview } from '../../wording/quantities';
import { JSON_FILE } from '../../views/prompt-files';
import type { PromptPart, Prompt } from '../../prompts/pieces';
import { moveFixes } from './edits';
import type { Draft, PromptRule, RuleInput } from './rule';

export const questionBeforeDocuments: PromptRule = {
  id: 'question-before-documents',
  name: 'The question comes before the documents',
  check: (input) => input.allPrompts.flatMap((prompt) => judge(input, prompt) ?? []),
};

function judge(input: RuleInput, prompt: Prompt): Draft | undefined {
  const { pieces } = prompt;
  const documentsAt = pieces.findLastIndex((piece) => piece.kind === 'slot' && piece.holds === 'documents');
  const documents = pieces[documentsAt];
  const question = pieces.findLast(isQuestion);
  if (!documents || !question || pieces.indexOf(question) > documentsAt) return undefined;
  return {
    at: question,
    severity: 'info',
    title: 'The question comes before the documents',
    message: `${preview(question.document.slice(question), 48)} comes before the documents and is not repeated after them.`,
    remedy:
      'If the documents are long, put the question last. Anthropic reports better answers that way from about 20k tokens on, and gives no data.',
    related: [{ ...documents, message: 'The documents' }],
    fixes: () =>
      moveFixes(input, prompt, 'Move the question after the documents', { at: question, after: documents }),
  };
}

/** In a saved request, the question is already filled in. */
function isQuestion(piece: PromptPart): boolean {
  return piece.kind === 'slot'
    ? piece.holds === 'question'
    : piece.kind === 'text' && piece.role === 'user' && JSON_FILE.test(piece.document.file);
}
