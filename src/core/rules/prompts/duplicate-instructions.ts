import { aboutTokens, plural } from '../../wording/quantities';
import { isOwnPart, passagesOf, projectParts, type Load, type Part } from '../../prompts/clients/load';
import type { Located } from '../../prompts/document';
import type { Sizer } from '../../prompts/sizer';
import type { Draft, PromptRule } from './rule';

// The three limits are guesses.
/** Shorter lines, such as headings and commands, are equal by accident. */
const LEAST_LINE_CHARS = 40;
/** Less is a sentence or two, which costs nothing that matters. */
const LEAST_TOKENS = 50;
/** From here it is a copied section. */
const LEAST_WARNING_TOKENS = 200;

export const duplicateInstructions: PromptRule = {
  id: 'duplicate-instructions',
  name: 'Two loaded files say the same',
  check: (input) =>
    input.loads.flatMap((load) => {
      const parts = projectParts(load).filter(({ listing }) => !listing);
      return parts.flatMap((part, index) =>
        index > 0 && isOwnPart(load, part)
          ? (judge(load, part, parts.slice(0, index), input.sizerFor(load)) ?? [])
          : [],
      );
    }),
};

function judge(
  { clientName, workspace }: Load,
  part: Part,
  earlier: Part[],
  sizer: Sizer,
): Draft | undefined {
  const earlierLines = earlier.map(linesOf);
  const repeats = [...linesOf(part)].flatMap(([line, at]) => {
    const original = earlierLines.find((lines) => lines.has(line))?.get(line);
    return original ? { line, at, original } : [];
  });
  const [first] = repeats;
  const tokens = sizer.count(repeats.map(({ line }) => line).join('\n'));
  if (!first || tokens < LEAST_TOKENS) return undefined;
  const isBeside = earlier.some(
    ({ document, scope }) => document === first.original.document && scope === part.scope,
  );
  const files = [...new Set(repeats.map(({ original }) => workspace.show(original.document.file)))].join(
    ' and ',
  );
  return {
    at: first.at,
    // A folder's file may have to stand alone, as in a template or a package that is published.
    severity: tokens >= LEAST_WARNING_TOKENS && isBeside ? 'warning' : 'info',
    title: `${aboutTokens(tokens)} repeat ${files}`,
    message: `${clientName} loads this file together with ${files}, and gets ${plural(repeats.length, 'line')} twice (${aboutTokens(tokens)}). This is the first.`,
    remedy: 'Keep them in one file.',
    tokens,
    related: [{ ...first.original, message: 'The same line' }],
  };
}

/** The longer lines that a part sends, without their bullets. */
function linesOf(part: Part): Map<string, Located> {
  const { document, extent, cutAt } = part;
  return document.remember(`sent lines ${extent} ${cutAt}`, () => {
    const lines = new Map<string, Located>();
    for (const passage of passagesOf(part)) {
      const source = document.slice(passage);
      for (const { 0: whole, index } of source.matchAll(/[^\s*>-].*/g)) {
        const line = whole.trimEnd();
        if (line.length < LEAST_LINE_CHARS || lines.has(line)) continue;
        if (source.length === passage.text.length || passage.text.includes(line))
          lines.set(
            line,
            document.at({ start: passage.start + index, end: passage.start + index + line.length }),
          );
      }
    }
    return lines;
  });
}
