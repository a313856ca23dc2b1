// Made-up text for what packages hold little of: encoded data, numbers, rare characters and long runs.
import { below, pick, type Random } from './random';
import type { Source, Use } from './texts';

type Maker = (random: Random) => string;

const SYMBOLS = Array.from('!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~ \t\n─━═█░▓•·…—→\u00a0\u3000\0\ufffd✅😀🟩');
const EMOJI = charactersIn(0x2000, 0x1faff, /\p{Emoji_Presentation}/u);
const ASSIGNED = charactersIn(0x80, 0x2a6df, /[\p{L}\p{M}\p{N}\p{P}\p{S}]/u);

const MAKERS: Record<string, Record<string, Maker>> = {
  encoded: {
    base64: (random) => randomBytes(random, 600).toString(pick(random, ['base64', 'base64url'] as const)),
    hex: (random) => randomBytes(random, pick(random, [4, 16, 20, 32])).toString('hex') + pick(random, ' \n'),
    // What a tool shows of a binary file.
    binary: (random) => randomBytes(random, 200).toString('utf8'),
    upperHex: (random) =>
      randomBytes(random, pick(random, [1, 2, 8]))
        .toString('hex')
        .toUpperCase() + ' ',
    uuid: (random) =>
      [4, 2, 2, 2, 6].map((size) => randomBytes(random, size).toString('hex')).join('-') + '\n',
  },
  numbers: {
    integers: (random) =>
      below(random, 10 ** (1 + below(random, 14))) + pick(random, [' ', ', ', '\t', '\n']),
    decimals: (random) =>
      ((random() - 0.3) * 1000).toFixed(below(random, 14)) + pick(random, [',', ', ', '\n']),
    dates: (random) => new Date(1.5e12 + random() * 4e11).toISOString() + '\n',
    digits: (random) => repeatMaker(random, (next) => String(below(next, 10)), below(random, 400)) + '\n',
  },
  unicode: {
    emoji: (random) => pick(random, EMOJI) + pick(random, ['', '', ' ', ' ok ', '\n']),
    characters: (random) => {
      const first = below(random, ASSIGNED.length * random() - 64);
      const word = repeatMaker(
        random,
        (next) => ASSIGNED[Math.max(0, first) + below(next, 64)]!,
        1 + below(random, 8),
      );
      return `${word} `;
    },
  },
  runs: {
    symbols: (random) =>
      pick(random, SYMBOLS).repeat(2 ** (random() * 10)) + pick(random, ['\n', 'a', ' a ', '\nb\n']),
    spaces: (random) =>
      pick(random, ['', '\n', '\r\n', ',\n']) +
      pick(random, '   \t').repeat(2 ** (random() * 8)) +
      pick(random, ['a', '1', '| a']),
    letters: (random) => pick(random, 'aAxXfFzo019é中').repeat(2 ** (random() * 10)) + ' ',
  },
};

export function* generatedSources(use: Use, textCount: number, random: Random): Generator<Source> {
  for (const [kind, makers] of Object.entries(MAKERS)) {
    for (const [name, maker] of Object.entries(makers)) {
      const texts = Array.from({ length: textCount }, () => repeatMaker(random, maker, 1000 * 4 ** random()));
      yield { use, kind, name, texts };
    }
  }
}

/** Source code as an agent's tools show it. */
export function asToolOutput(code: string, random: Random): string {
  const first = 1 + below(random, 10 ** (random() * 3.5));
  const decorate = pick<(line: string, number: number) => string>(random, [
    (line, number) => `${String(number).padStart(6)}→${line}`,
    (line, number) => `${String(number).padStart(6)}\t${line}`,
    (line, number) => `${number}\t${line}`,
    (line, number) => `src/main.c:${number}:${line}`,
    (line) => pick(random, '   +-') + line,
    (line) => `${line}\r`,
  ]);
  if (random() < 0.15) return JSON.stringify(code);
  return code
    .split('\n')
    .map((line, index) => decorate(line, first + index))
    .join('\n');
}

function repeatMaker(random: Random, maker: Maker, minChars: number): string {
  let text = '';
  while (text.length < minChars) text += maker(random);
  return text;
}

function randomBytes(random: Random, size: number): Buffer {
  return Buffer.from(Array.from({ length: size }, () => below(random, 256)));
}

function charactersIn(first: number, last: number, pattern: RegExp): string[] {
  const all = Array.from({ length: last - first + 1 }, (_, index) => String.fromCodePoint(first + index));
  return all.filter((character) => pattern.test(character));
}
