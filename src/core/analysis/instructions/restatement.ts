import { standingRulesIn } from './standing';

/** A guess at what is small beside any window, and holds some twenty rules. */
const MOST_RESTATED_TOKENS = 500;
/** Fewer than any tokenizer takes of ordinary words, so that the limit holds without one. */
const LETTERS_PER_TOKEN = 3;
/** The most that common characters outside ASCII take. */
const TOKENS_PER_WIDE_CHARACTER = 2;

const HEADING =
  'Earlier in this conversation the user gave these rules, in their own words. They still hold:\n';

/** The person's standing rules that `kept` does not repeat, as a text for the model. The latest are the last to be left out. */
export function restatementOf(messages: string[], kept: string[]): string {
  const keptText = kept.join('\n');
  const dropped = standingRulesIn(messages).filter((rule) => !rule.isRepeatedIn(keptText));
  const lines: string[] = [];
  let leftTokens = MOST_RESTATED_TOKENS - mostTokensIn(HEADING);
  for (const { quote } of dropped.reverse()) {
    const line = `- ${quote}\n`;
    if (mostTokensIn(line) > leftTokens) continue;
    leftTokens -= mostTokensIn(line);
    lines.unshift(line);
  }
  return lines.length > 0 ? HEADING + lines.join('') : '';
}

function mostTokensIn(text: string): number {
  let tokens = 0;
  for (const [piece] of text.matchAll(/ ?[A-Z]?[a-z]+|[^]/g))
    tokens +=
      piece > '\x7f'
        ? TOKENS_PER_WIDE_CHARACTER
        : Math.ceil(piece.trimStart().length / LETTERS_PER_TOKEN) || 1;
  return tokens;
}
