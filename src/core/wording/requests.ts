import { keysOf, type Adjustment, type AdjustmentKey } from '../model/policy';
import { formatTokens, preview } from './quantities';

// How somebody who writes their own requests makes a change. The providers' fields are in report/request-fields.ts.

export function codeWords(adjustment: Adjustment): string {
  const { compact, clear, caps = [], cacheTtl, model = '' } = adjustment;
  const words: Partial<Record<AdjustmentKey, string>> = {
    compact:
      compact &&
      `Above ${formatTokens(compact.triggerTokens)} tokens, have the history summarised, and go on from the summary.`,
    clear:
      clear &&
      `Above ${formatTokens(clear.triggerTokens)} tokens, replace all but the newest ${clear.keep} tool results with a short note.`,
    caps: caps
      .map(
        ({ tool, tokens }) =>
          `No field of a request caps a result: cut that of ${preview(tool)} to ${formatTokens(tokens)} tokens before you send it.`,
      )
      .join(' '),
    cacheTtl: `Ask for the ${cacheTtl} cache lifetime in every request.`,
    filterTools: 'Send only the failures in a log, and keep the whole of it in a file.',
    dropTools: 'Leave their definitions out of the request.',
    deferTools: 'Mark their definitions with defer_loading, and add the tool search.',
    subAgent: 'Make these calls in a conversation of their own, and bring back only its report.',
    stablePrefix:
      'Send the same tools, system prompt and settings on every call, and put what varies after the history.',
    model: `Name ${preview(model)} in every request.`,
  };
  return [...new Set(keysOf(adjustment).map((key) => words[key] ?? 'Leave them out of the request.'))].join(
    ' ',
  );
}
