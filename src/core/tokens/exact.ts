import { traitsOf } from '../providers/models';

export type Encoding = 'o200k' | 'cl100k';
export type Counter = (text: string) => number;

/** Each is megabytes of vocabulary, so it is loaded only when a text needs it. */
const LOADERS = {
  o200k: () => import('gpt-tokenizer/encoding/o200k_base'),
  cl100k: () => import('gpt-tokenizer/encoding/cl100k_base'),
};

/** Text that spells a special token is ordinary text to the API. */
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

/** Null where the model's tokenizer is not public. */
export function encodingOf(model: string): Encoding | null {
  const { provider, name } = traitsOf(model);
  if (provider !== 'openai') return null;
  return /^gpt-(3\.?5|4(-|$))/.test(name) ? 'cl100k' : 'o200k';
}

/** gpt-tokenizer 4.1.2 lists no model after GPT-5, so for those the encoding is an assumption. */
export function isEncodingKnown(model: string): boolean {
  return encodingOf(model) !== null && !/^gpt-([6-9]|[12]\d)/.test(traitsOf(model).name);
}

const counters: Partial<Record<Encoding, Promise<Counter>>> = {};

export function loadCounter(encoding: Encoding): Promise<Counter> {
  return (counters[encoding] ??= LOADERS[encoding]().then(
    ({ countTokens }) =>
      (text) =>
        countTokens(text, AS_PLAIN_TEXT),
  ));
}
