export interface Span {
  start: number;
  end: number;
}

/** An escape, with as many backslashes as JSON inside JSON gives it, or a letter or digit. */
const SIGNIFICANT = /\\{1,16}(?:u([\da-fA-F]{4})|[nrtbf])|([\p{L}\p{N}])/gu;
const LETTER = /[\p{L}\p{N}]/u;
/** So many letters in a row seldom match by chance. A guess: about five words. */
const ANCHOR_LETTERS = 24;
/** Our own words may stand ahead of the file's, such as a tool's name ahead of its arguments. A guess. */
const MOST_SKIPPED_LETTERS = 200;

/**
 * Where a text stands in JSON that holds it, however that is escaped or spaced. Where the JSON holds
 * only a part of it, the first such part.
 */
export function findInJson(json: string, text: string): Span | undefined {
  const literal = JSON.stringify(text);
  const whole = json.indexOf(literal);
  if (whole >= 0) return { start: whole + 1, end: whole + literal.length - 1 };
  const part = text === '' ? -1 : json.indexOf(literal.slice(1, -1));
  if (part >= 0) return { start: part, end: part + literal.length - 2 };
  const held = lettersOf(json);
  const match = sharedRun(held.letters, lettersOf(text).letters);
  return match && { start: held.starts[match.start] ?? 0, end: held.ends[match.end - 1] ?? 0 };
}

/** The letters and digits alone, with where each stands. */
function lettersOf(text: string): { letters: string; starts: number[]; ends: number[] } {
  const found = { letters: '', starts: [] as number[], ends: [] as number[] };
  for (const { 0: all, 1: code, 2: plain, index } of text.matchAll(SIGNIFICANT)) {
    const letter = code ? String.fromCharCode(parseInt(code, 16)) : plain;
    if (letter?.length !== 1 || (code && !LETTER.test(letter))) continue;
    found.letters += letter;
    found.starts.push(index);
    found.ends.push(index + all.length);
  }
  return found;
}

function sharedRun(held: string, wanted: string): Span | undefined {
  if (wanted === '') return undefined;
  const whole = held.indexOf(wanted);
  if (whole >= 0) return { start: whole, end: whole + wanted.length };
  for (let skip = 0; skip <= Math.min(MOST_SKIPPED_LETTERS, wanted.length - ANCHOR_LETTERS); skip++) {
    const start = held.indexOf(wanted.slice(skip, skip + ANCHOR_LETTERS));
    if (start < 0) continue;
    let length = ANCHOR_LETTERS;
    while (skip + length < wanted.length && held[start + length] === wanted[skip + length]) length++;
    return { start, end: start + length };
  }
  return undefined;
}
