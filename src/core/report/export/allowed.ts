import { listingOf, publicModelId } from '../../providers/listings';
import { traitsOf } from '../../providers/models';

// What an export without text may hold. Whatever is not described here becomes an alias, or is left out.

/** Of a tool or a parameter. A model can call a tool by any words, so only what looks like a name is kept. */
export const NAME = /^[\w.-]{0,100}$/;
export const VERSION = /^\d{1,4}(?:\.\d{1,4}){0,3}$/;
/** The providers' own choices for a request's parameters and cache lifetimes. Any other value may be an id. */
export const PARAMETER_VALUE =
  /^(?:true|false|on|auto|any|none|required|minimal|low|medium|x?high|max|default|standard|flex|priority|fast|explicit|implicit|in[_-]memory|\d{1,2}[mh])$/;

/** Versions, sizes, dates, Bedrock's regions, and the words that makers put after a model's name. */
const MODEL_WORD =
  /^(?:v?\d{1,4}[a-z]?|20\d{6}|aws|gateway|us|eu|apac|ft|chat|code[rx]?|exp|flash|instruct|latest|lite|max|mini|nano|oss|preview|pro|thinking|turbo)$/;
const WINDOW_TAG = /\[\d[km]\]$/i;

type Figure = number | boolean | null | undefined;

/** A field that holds text fails to compile here, and is dropped if it comes all the same. */
export function figuresOf<Item extends { [Key in keyof Item]: Figure }>(item: Item): Item {
  const isFigure = (value: unknown): boolean =>
    value === null || ['number', 'boolean'].includes(typeof value);
  return Object.fromEntries(Object.entries(item).filter(([, value]) => isFigure(value))) as Item;
}

/**
 * An id can name an account, a deployment or a customer. So each word of it becomes an alias, unless it is a
 * `MODEL_WORD` or the id would then get another price or tokenizer.
 */
export function allowedModelId(id: string, numberOf: (secret: string) => number): string {
  if (id === '') return id;
  const whole = publicModelId(id);
  if (!listingOf(whole, new Date()) && traitsOf(whole).provider === null)
    return `unlisted-model-${numberOf(id)}`;
  const parts = whole.split(/([./:@_-]+)/);
  const meaning = publicMeaningOf(whole);
  for (let index = 0; index < parts.length; index += 2) {
    const word = parts[index] ?? '';
    const isNeeded = (): boolean => publicMeaningOf(parts.with(index, 'x0').join('')) !== meaning;
    if (word && !MODEL_WORD.test(word) && !isNeeded()) parts[index] = `x${numberOf(word)}`;
  }
  return parts.join('') + (WINDOW_TAG.exec(id)?.[0] ?? '');
}

function publicMeaningOf(id: string): string {
  const { name: _name, ...traits } = traitsOf(id);
  return JSON.stringify([listingOf(id, new Date()), traits]);
}
