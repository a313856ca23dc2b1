import fc from 'fast-check';

/** Rounds for each sample. `FUZZ_RUNS=2000 npx vitest run test/fuzz` is a long run, and `FUZZ_SEED` gives another. */
export const RUNS = Number(process.env.FUZZ_RUNS ?? 12);
const SEED = Number(process.env.FUZZ_SEED ?? 1);

export const INHERITED_NAMES = ['__proto__', 'constructor', 'toString', 'hasOwnProperty'];
const WORDS = [...INHERITED_NAMES, '', ' ', '..', '../../x', '/', 'a\0b', '\ud800', '$&', '(', '{"a":', '-1'];
const NUMBERS = [0, -1, -5e5, 0.5, 1, 999_999_999, 2 ** 53, 1e308];
const JUNK = [...WORDS, ...NUMBERS, null, true, [], [null], [[]], {}, [{}], { toString: 1 }];

const isContainer = (value) => typeof value === 'object' && value !== null;
const pick = (list, number) => list[number % list.length];

/** Unlike an assignment, this makes `__proto__` a key, as `JSON.parse` does. */
function put({ holder, key }, value) {
  Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
}

function placesIn(holder) {
  return Object.entries(holder).flatMap(([key, value]) => [
    { holder, key, value },
    ...(isContainer(value) ? placesIn(value) : []),
  ]);
}

const isText = ({ value }) => typeof value === 'string';
const isId = (place) => isText(place) && /id$|parent|ref$|path$/i.test(place.key);
const isName = (place) => isText(place) && /name|model|tool|type|role|key|ttl/i.test(place.key);
const isNumber = ({ value }) => typeof value === 'number';
const isItem = ({ holder }) => Array.isArray(holder);
const isField = (place) => !isItem(place);

function renameEverywhere(place, places, number) {
  for (const other of places) if (other.value === place.value) put(other, pick(WORDS, number));
}

/** Each is the places that it suits, and what it does to one of them. */
const EDITS = [
  [() => true, (place, _, number) => put(place, structuredClone(pick(JUNK, number)))],
  [() => true, (place, places, number) => put(place, structuredClone(pick(places, number).value))],
  [isNumber, (place, _, number) => put(place, pick(NUMBERS, number))],
  // One id in the place of another makes repeats, orphans and cycles.
  [isId, (place, places, number) => put(place, pick(places, number).value)],
  [isId, (place, places, number) => put(place, pick(places, number).value)],
  [isId, renameEverywhere],
  [isName, renameEverywhere],
  [isName, (place, places, number) => put(place, pick(places, number).value)],
  [isField, ({ holder, key }) => delete holder[key]],
  [
    isField,
    ({ holder, value }, _, n) => put({ holder, key: pick(INHERITED_NAMES, n) }, structuredClone(value)),
  ],
  [isItem, ({ holder, key }) => holder.splice(Number(key), 1)],
  [
    isItem,
    ({ holder, value }, _, number) => holder.splice(number % holder.length, 0, structuredClone(value)),
  ],
  [isItem, ({ holder, key }, _, n) => holder.splice(n % holder.length, 0, ...holder.splice(Number(key), 1))],
];

/** A copy of a list of JSON values, with each of `edits` made. */
export function mutated(values, edits) {
  const copy = structuredClone(values);
  for (const [kind, where, number] of edits) {
    const [suits, edit] = pick(EDITS, kind);
    const places = placesIn(copy).filter(suits);
    if (places.length > 0) edit(pick(places, where), places, number);
  }
  return copy;
}

/** Cuts, repeats and inserts pieces of a text. */
export function mutatedText(text, edits, insertions) {
  return edits.reduce((own, [kind, where, number]) => {
    const at = where % (own.length + 1);
    const [before, piece, after] = [own.slice(0, at), own.slice(at, at + (number % 60)), own.slice(at)];
    const word = pick([...WORDS, ...insertions], number);
    const choices = [
      after.slice(piece.length),
      piece + after,
      word + after,
      after.replace(/\w+/, () => word),
    ];
    return before + pick(choices, kind);
  }, text);
}

/** `count` lists of edits, which are the same on every machine. */
export function editLists(name, count = RUNS) {
  const number = fc.noBias(fc.nat(1e6));
  const edits = fc.array(fc.tuple(number, number, number), { minLength: 1, maxLength: 6 });
  const seed = Buffer.from(name).reduce((hash, byte) => (hash * 31 + byte) | 0, SEED);
  return fc.sample(edits, { seed, numRuns: count });
}

/** Runs every round, and gives each different failure once, with the first round that showed it. */
export async function failuresOf(rounds, run) {
  const failures = new Map();
  for (const [index, round] of rounds.entries()) {
    try {
      await run(round);
    } catch (error) {
      const where = error.stack
        .split('\n')
        .filter((line) => /^\s+at /.test(line))
        .slice(0, 3)
        .join('\n');
      if (!failures.has(where))
        failures.set(where, `Round ${index}: ${error.message.slice(0, 300)}\n${where}`);
    }
  }
  return [...failures.values()];
}

/** Throws at what no answer may hold: a number that is none, or something that an object only inherits. */
export function checkValues(name, answer) {
  JSON.stringify(answer, (key, value) => {
    const isBroken =
      typeof value === 'function' ||
      value === Object.prototype ||
      (typeof value === 'number' && !Number.isFinite(value)) ||
      (typeof value === 'string' && /\bNaN|Infinity|∞|native code|\[object /.test(value));
    if (isBroken) throw new Error(`${name} has ${key}: ${String(value)}`);
    return value;
  });
}
