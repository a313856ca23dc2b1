/**
 * How many more tokens Gemini makes of a text than o200k does. Its vocabulary has one token for each
 * digit, and joins neither a line break to the punctuation before it nor an underscore to a word.
 */
export function geminiExtraTokens(text: string): number {
  let tokens = 0;
  let digits = 0;
  let previous = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    digits = isDigit(code) ? digits + 1 : 0;
    // o200k spells numbers in threes.
    if (digits > 0 && digits % 3 !== 1) tokens++;
    else if (code === 0x0a ? isPunctuation(previous) : previous === 0x5f && isLetter(code)) tokens++;
    previous = code;
  }
  return tokens;
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isLetter(code: number): boolean {
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
}

function isPunctuation(code: number): boolean {
  return code > 0x20 && code < 0x7f && !isDigit(code) && !isLetter(code);
}
