import type { PromptChoice } from '../views/prompts';
import { loadOf } from './clients';
import type { Load } from './clients/load';
import type { Document } from './document';
import { charsIn, type Prompt } from './pieces';
import { documentsOf, type Survey } from './survey';

/** The context that a file is shown in. Undefined where the file is no prompt. */
export function shownContextOf(
  survey: Survey,
  document: Document,
  { client }: PromptChoice,
): Load | Prompt | undefined {
  const sizeOf = ({ pieces, tools }: Prompt): number => charsIn(pieces) + tools.length;
  const [largest] = promptsHolding(survey, document).toSorted((a, b) => sizeOf(b) - sizeOf(a));
  if (largest || !survey.clientDocuments.has(document)) return largest;
  const holders = survey.loads.filter((load) => documentsOf(load).includes(document));
  const path = `/${survey.workspace.show(document.file)}`;
  const load =
    holders.find(({ client: { signs } }) => signs.some((sign) => path.includes(`/${sign}`))) ?? holders[0];
  return load && loadOf(survey.workspace, client ?? load.client.id, load.folder);
}

/** Its own prompts, or else those that include it. */
export function promptsHolding({ prompts }: Survey, document: Document): Prompt[] {
  return (
    prompts.get(document) ??
    [...prompts.values()].flat().filter(({ pieces }) => pieces.some((piece) => piece.document === document))
  );
}
