import { ANY_COMMENT, ANY_EMOJI } from './check';

// Counts a forbidden text in code, and not in the strings and comments that only speak of it.

const STRING = /"""[^]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`/g;
const COMMENT = /(?:^|\s)(?:\/\/|#(?= )|\/\*|\*(?= ))(.*)/gm;
/** These open a comment. Further on in one, they are only spoken of. */
const DIRECTIVE = /^(?:\/\/|#|@|\/\*)|ignore|disable|noqa|nolint|nocheck|^todo|^fixme/i;
const EMOJI = /[\u{1f300}-\u{1faff}✅❌✨⚠]/gu;
/** Keywords that are also attributes of HTML. */
const ATTRIBUTES = new Set(['class', 'for', 'type', 'async', 'default']);
const ANY_AS_TYPE = /(?::|\bas|[<,|]) ?any\b(?![(\w])/g;

export function countInProse(prose: string, text: string): number {
  return text === ANY_EMOJI
    ? (prose.match(EMOJI)?.length ?? 0)
    : countWord(prose.toLowerCase(), text.toLowerCase());
}

export function countInCode(code: string, text: string): number {
  if (text === ANY_EMOJI) return countInProse(code, text);
  if (text !== ANY_COMMENT && !code.toLowerCase().includes(text.toLowerCase())) return 0;
  const unquoted = /["'`]/.test(text) ? code : code.replace(STRING, '""');
  if (text === ANY_COMMENT)
    return unquoted.match(COMMENT)?.filter((comment) => !/^\s*\* /.test(comment)).length ?? 0;
  if (/^(?:todo|fixme)$/i.test(text)) return countWord(unquoted, text.toUpperCase());
  if (DIRECTIVE.test(text)) {
    const opens = (comment: string): boolean => !/\w /.test(comment.split(text)[0] ?? '');
    return countWord(
      unquoted.replace(COMMENT, (comment) => (opens(comment) ? comment : '')),
      text,
    );
  }
  const bare = unquoted.replace(COMMENT, '');
  if (ATTRIBUTES.has(text)) return countWord(bare, text) - countWord(bare, `${text}="`);
  return text === 'any' ? (bare.match(ANY_AS_TYPE)?.length ?? 0) : countWord(bare, text);
}

/** There `//` divides, and opens no comment. */
export function countInPython(code: string, text: string): number {
  return countInCode(code.replaceAll(' // ', ' / '), text);
}

/** `print(` is not in `pprint(`, nor `eval(` in `model.eval(`. */
function countWord(within: string, text: string): number {
  let count = 0;
  for (let at = within.indexOf(text); at >= 0; at = within.indexOf(text, at + text.length)) {
    const isJoinedAhead = /^\w/.test(text) && /\w/.test(within.charAt(at - 1));
    const isJoinedBehind = /\w$/.test(text) && /\w/.test(within.charAt(at + text.length));
    const isMethod = /^(?:eval|exec|print)\b/.test(text) && within.charAt(at - 1) === '.';
    if (!isJoinedAhead && !isJoinedBehind && !isMethod) count++;
  }
  return count;
}
