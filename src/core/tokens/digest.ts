/**
 * A 53-bit hash of a JSON value, key order included. It stands for content in look-ups, where
 * keeping the content itself would hold a whole log in memory.
 */
export function digest(value: unknown): number {
  low = 0x811c9dc5 | 0;
  high = 0x1b873593;
  addValue(value);
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

let low = 0;
let high = 0;

function addValue(value: unknown): void {
  if (typeof value === 'string') return addText(value);
  if (typeof value === 'number') return addNumber(value);
  if (typeof value !== 'object' || value === null) return addText(`\0${String(value)}`);
  if (Array.isArray(value)) {
    addWord(-1);
    for (const item of value) addValue(item);
  } else {
    addWord(-2);
    for (const key in value) {
      addText(key);
      addValue((value as Record<string, unknown>)[key]);
    }
  }
  addWord(-3);
}

const number = new Float64Array(1);
const numberWords = new Int32Array(number.buffer);

/** By its bits, since writing it as text would take longer than all the rest. */
function addNumber(value: number): void {
  number[0] = value;
  addWord(numberWords[0]!);
  addWord(numberWords[1]!);
  addWord(-4);
}

function addText(text: string): void {
  let a = low;
  let b = high;
  const last = text.length - 1;
  for (let at = 0; at < last; at += 2) {
    const word = text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16);
    a = mix(a, word, 0x9e3779b1);
    b = mix(b, word, 0x85ebca6b);
  }
  low = a;
  high = b;
  if (last >= 0) addWord(text.charCodeAt(last));
  addWord(text.length);
}

function addWord(word: number): void {
  low = mix(low, word, 0x9e3779b1);
  high = mix(high, word, 0x85ebca6b);
}

function mix(state: number, word: number, multiplier: number): number {
  const product = Math.imul(state ^ word, multiplier);
  return product ^ (product >>> 15);
}
