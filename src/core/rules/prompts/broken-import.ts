import { withoutTrailingMarks } from '../../prompts/clients/imports';
import type { FailedImport, Load } from '../../prompts/clients/load';
import type { Draft, PromptRule } from './rule';

export const brokenImport: PromptRule = {
  id: 'broken-import',
  name: 'An import brings nothing in',
  check: ({ loads, allPrompts }) => [
    ...loads.flatMap((load) =>
      load.failedImports.flatMap((failed) => {
        const words = wordsFor(load, failed);
        return words ? { at: failed, title: `@${failed.target} is not imported`, ...words } : [];
      }),
    ),
    ...allPrompts
      .flatMap(({ lostIncludes }) => lostIncludes)
      .map((at): Draft => ({
        at,
        severity: 'info',
        title: `${at.target} was not found`,
        message: `${at.target} is not in this template's folder or one above it, so its text is not counted.`,
        remedy: 'Correct the name, unless your code adds another search path.',
      })),
  ],
};

function wordsFor({ clientName: name }: Load, failed: FailedImport): Omit<Draft, 'at' | 'title'> | undefined {
  const bare = withoutTrailingMarks(failed.target);
  const mention = { ...failed, end: failed.start + 1 + bare.length };
  switch (failed.cause) {
    case 'missing':
      return {
        severity: 'warning',
        message: `There is no file ${bare}, so ${name} imports nothing here.`,
        remedy:
          'The path starts at the folder of this file. Correct it, or put it in backticks if it is no import.',
      };
    case 'punctuation':
      return {
        severity: 'warning',
        message: `${name} takes “${failed.target.slice(bare.length)}” for part of the path, so ${bare} is not imported.`,
        remedy: 'Put a space after the path.',
        fixes: [
          { title: 'Put a space after the path', edits: [{ ...mention, start: mention.end, text: ' ' }] },
        ],
      };
    case 'word':
      return {
        severity: 'warning',
        message: `${name} takes @${bare} for an import, and replaces it with an error comment.`,
        remedy: 'Put it in backticks.',
        fixes: [{ title: 'Put it in backticks', edits: [{ ...mention, text: `\`@${bare}\`` }] }],
      };
    case 'depth':
      return {
        severity: 'warning',
        message: `This import is nested deeper than ${name} follows, so ${bare} is not loaded.`,
        remedy: 'Import it from a file nearer the top.',
      };
    case 'unsupported':
      return {
        severity: 'info',
        message: `${name} does not expand this import. It sees the path, and not the text of ${bare}.`,
        remedy: 'Copy in what it must always know, or tell it in words to read the file.',
      };
    case 'untrusted':
      return undefined;
  }
}
