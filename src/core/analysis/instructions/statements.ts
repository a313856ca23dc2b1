// Finds the sentences in which a person lays down a rule, and tells when another repeats one.
// English only: in other languages the task is still found, but no constraint.

export interface Sentence {
  text: string;
  charOffset: number;
}

/** A longer sentence explains, and is no rule. */
export const MOST_SENTENCE_CHARS = 280;
const LEAST_TERMS = 2;

/** An order at the start of a clause. "It doesn't" and "I never" describe, and do not count. */
const ORDER =
  /(?:^|[,;:—–] |\b(?:but|and|also|please|just|you) )(?:(?:do not|don['’]?t|never|always|avoid|only (?:use|edit|change|touch|modify)|use only|stick to|under no circumstances)|(?:make sure|be sure|ensure)(?: that| to| you)) (?![a-z]+[^su\W]s (?:its|their|the|an?)\b|mind\b|worry\b|know\b|think\b|seem|care\b|want\b|need\b|have\b|forget\b|hesitate\b|see\b|get\b|understand\b|remember\b|like\b)\S/i;
const DEMAND =
  /\b(?:must (?:not|never|always|stay|remain|keep)|mustn['’]t|you (?:must|should not|shouldn['’]t|may not))\b|(?:^|[,;:] |\b(?:but|and|please) )(?:leave|keep) .{3,80}\b(?:alone|unchanged|untouched|intact|as (?:it )?is)\b/i;
const EMPHASIS = /\b(?:NEVER|ALWAYS|MUST|DO NOT|DON['’]T)\b/;
const RESTRICTION =
  /\b(?:not|never|no|without|only|must|always|avoid\w*|alone|unchanged|untouched|intact|ensure|sure|keep|leave|off.limits)\b|n['’]t\b/;
/** Quoted mail, tables, indented code and lines of JSON or markup were pasted, not said. */
const PASTED_LINE = /^(?:\s*[>|"{}<$#]| {4}|\t)/;

const FILLER_WORDS = new Set(
  `about after all also always and any anything are avoid been before but can could does don dont ensure ever for from has
  have here how important into its just keep leave let make may more must need never not now one only other our out please
  should some sure than that the their them then there these they this those too under use using very want was what when
  where which while will with without would you your alone unchanged untouched`.split(/\s+/),
);

export function sentencesOf(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let lineOffset = 0;
  let isInFence = false;
  for (const line of text.split('\n')) {
    if (line.trimStart().startsWith('```')) isInFence = !isInFence;
    else if (!isInFence && !PASTED_LINE.test(line)) {
      let charOffset = lineOffset;
      for (const part of line.split(/(?<=[.!?] )/)) {
        const plain = part
          .replace(/^\s*(?:[-*•]|\d+[.)])\s+/, '')
          .replaceAll('**', '')
          .trim();
        if (plain) sentences.push({ text: plain, charOffset });
        charOffset += part.length;
      }
    }
    lineOffset += line.length + 1;
  }
  return sentences;
}

function isCandidate({ text }: Sentence): boolean {
  return text.length <= MOST_SENTENCE_CHARS && !/[?:]$/.test(text) && termsOf(text).length >= LEAST_TERMS;
}

/** The rules that a person states in a prompt. */
export function constraintsIn(text: string): Sentence[] {
  return sentencesOf(text).filter(
    (sentence) =>
      sentence.text.length <= MOST_SENTENCE_CHARS &&
      (ORDER.test(sentence.text) || DEMAND.test(sentence.text)) &&
      isCandidate(sentence),
  );
}

/** An instruction file is rules throughout, so only those that its author put in capitals count. */
export function emphaticRulesIn(text: string): Sentence[] {
  return EMPHASIS.test(text)
    ? sentencesOf(text).filter((sentence) => EMPHASIS.test(sentence.text) && isCandidate(sentence))
    : [];
}

/** Stems of the words that carry a text's meaning. A stem is found in its other forms by `includes`. */
export function termsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu) ?? [];
  const stems = words
    .filter((word) => !FILLER_WORDS.has(word))
    .map((word) => word.slice(0, 4) + word.slice(4).replace(/(?:ing|ed|es|e|s)$/, ''));
  return [...new Set(stems)];
}

export function shareOfTerms(terms: string[], lowerCaseText: string): number {
  let found = 0;
  for (const term of terms) if (lowerCaseText.includes(term)) found++;
  return found / terms.length;
}

const LEAST_SHARE_FOR_CONSTRAINT = 0.6;

/** Where a text repeats a constraint, or -1. Merely naming the same things is no repeat. */
export function findRestatement(terms: string[], lowerCaseText: string): number {
  for (const { text, charOffset } of restrictionsIn(lowerCaseText))
    if (shareOfTerms(terms, text) >= LEAST_SHARE_FOR_CONSTRAINT) return charOffset;
  return -1;
}

interface Restriction {
  text: string;
  charOffset: number;
}

/** One text is searched for every open constraint in turn. */
let searched = { text: '', restrictions: [] as Restriction[] };

function restrictionsIn(lowerCaseText: string): Restriction[] {
  if (searched.text === lowerCaseText) return searched.restrictions;
  searched = { text: lowerCaseText, restrictions: [] };
  if (!RESTRICTION.test(lowerCaseText)) return searched.restrictions;
  let charOffset = 0;
  for (const text of lowerCaseText.split(/(?<=[.!?] |\n|",)/)) {
    if (RESTRICTION.test(text)) searched.restrictions.push({ text, charOffset });
    charOffset += text.length;
  }
  return searched.restrictions;
}
