// The sizes that a file had at a commit, worked out in the same way as today's.
import { groupBy } from '../../basics/group';
import { tokensIn } from '../../basics/sums';
import { loadOf } from '../../prompts/clients';
import type { Load } from '../../prompts/clients/load';
import type { Document } from '../../prompts/document';
import type { Prompt } from '../../prompts/pieces';
import { tokensBefore } from '../../prompts/prefix';
import { readerFor } from '../../prompts/readers';
import type { Sizer } from '../../prompts/sizer';
import type { Workspace } from '../../prompts/workspace';
import { fileItems } from './file-items';

/** Undefined where the commit has no such file. */
export function committedFileTokens(
  committed: Workspace,
  { client, folder }: Load,
  { file }: Document,
  sizer: Sizer,
): number | undefined {
  const document = committed.open(file);
  return document && tokensIn(fileItems(loadOf(committed, client.id, folder), document, sizer));
}

/** A prompt is known again by its name, where that name has as many prompts as it had. */
export async function committedPromptTokens(
  committed: Workspace,
  { file }: Document,
  prompts: Prompt[],
  sizer: Sizer,
): Promise<Map<Prompt, number | undefined>> {
  const document = committed.open(file);
  const reader = document && (await readerFor(committed, document));
  const earlier = document?.remember('committed prompts', () => {
    try {
      return groupBy(reader?.read(document) ?? [], ({ name }) => name);
    } catch (error) {
      return committed.leaveOut(file, error);
    }
  });
  const pairs = [...groupBy(prompts, ({ name }) => name)].flatMap(([name, namesakes]) => {
    const before = earlier ? earlier.get(name) : undefined;
    return namesakes.map((prompt, index) => {
      const old = before?.length === namesakes.length ? before[index] : undefined;
      return [prompt, old && tokensBefore(old, undefined, sizer)] as const;
    });
  });
  return new Map(pairs);
}
