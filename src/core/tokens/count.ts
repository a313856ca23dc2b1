import type { Basis } from '../model/tokens';
import { traitsOf } from '../providers/models';
import { measureText } from './estimate';
import { encodingOf, isEncodingKnown, loadCounter, type Counter } from './exact';
import { geminiExtraTokens } from './gemini-text';

export interface TextCount {
  tokens: number;
  basis: Exclude<Basis, 'billed'>;
}

export interface TextCounter {
  count: Counter;
  basis: TextCount['basis'];
}

/** The best offline counter for a model, for callers with many texts. It adds no message framing. */
export async function textCounterFor(model: string): Promise<TextCounter> {
  const encoding = encodingOf(model);
  if (encoding) {
    return { count: await loadCounter(encoding), basis: isEncodingKnown(model) ? 'counted' : 'estimated' };
  }
  return { count: estimatorFor(model), basis: 'estimated' };
}

/** Loads no tokenizer. */
export function estimatorFor(model: string): Counter {
  const { vocabulary, provider } = traitsOf(model);
  const extraTokens = provider === 'google' ? geminiExtraTokens : (): number => 0;
  return (text) => Math.round(measureText(text)[vocabulary]) + extraTokens(text);
}

export async function countText(text: string, model: string): Promise<TextCount> {
  const { count, basis } = await textCounterFor(model);
  return { tokens: count(text), basis };
}
