import type { PromptChoice } from '../views/prompts';
import { loadOf } from './clients';
import type { Load } from './clients/load';
import type { Document, Located } from './document';
import { charsIn, type Prompt } from './pieces';
import { documentsOf, type Survey } from './survey';

/** The context that a file is shown in. Undefined where the file is no prompt. */
export function shownContextOf(
  survey: Survey,
  document: Document,
  { client, line }: PromptChoice,
): Load | Prompt | undefined {
  const sizeOf = ({ pieces, tools }: Prompt): number => charsIn(pieces) + tools.length;
  const prompts = promptsHolding(survey, document).toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const prompt = (line ? promptAtLine(prompts, document, line) : undefined) ?? prompts[0];
  if (prompt || !survey.clientDocuments.has(document)) return prompt;
  const holders = survey.loads.filter((load) => documentsOf(load).includes(document));
  const path = `/${survey.workspace.show(document.file)}`;
  const load =
    holders.find(({ client: { signs } }) => signs.some((sign) => path.includes(`/${sign}`))) ?? holders[0];
  return load && loadOf(survey.workspace, client ?? load.client.id, load.folder);
}

/** The one that is named on the line, or else the first whose text is written there. */
function promptAtLine(prompts: Prompt[], document: Document, line: number): Prompt | undefined {
  const { start, end } = document.lineAt(document.startOf(line));
  const touches = (place: Located): boolean =>
    place.document === document && place.start <= end && place.end >= start;
  return prompts.find(touches) ?? prompts.find(({ pieces }) => pieces.some(touches));
}

/** Its own prompts, or else those that include it. */
export function promptsHolding({ prompts }: Survey, document: Document): Prompt[] {
  return (
    prompts.get(document) ??
    [...prompts.values()].flat().filter(({ pieces }) => pieces.some((piece) => piece.document === document))
  );
}
