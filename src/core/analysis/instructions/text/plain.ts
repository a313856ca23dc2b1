import { ENGLISH } from '../languages/grammar';

/** A sentence in the form that the languages' words are written for. */
export interface Plain {
  /** Words and marks with one space between them. A `§` stands for each of `things`. */
  words: string;
  /** The same, one by one. */
  wordList: string[];
  /** Code, quotations, paths, options and names of tools, as they were written. */
  things: string[];
}

const THING = new RegExp(
  [
    /`([^`]+)`|"([^"]+)"|[“„«「]([^”“»」]+)[”“»」]|(?<![\wÀ-ÿ])'([^']+)'(?!\w)/,
    /(?<=\b(?:add|checkout|restore) )\.(?!\w)|(?<=-\w{1,4} )[/~*]+(?![\w.]\w)/,
    // Each of these starts only at the start of a word, which keeps the search linear.
    /(?<![\w~@*.:/\\-])(?:https?:\S+|--?[a-zA-Z][\w=-]*|(?:[A-Z]:)?[\w~@.-]*[/\\*_][\w@*./\\-]*|[\w@-]*(?:\.[\w-]+)+(?:\(\))?|@[\w-]+|\w+\(\))/,
    /\b[A-Z][a-z]+[A-Z][a-z]\w*|\b[A-Z]\w+(?= tool\b)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);
/** Written like a path or a name, but words. */
const NO_THING = /^(?:e\.g|i\.e|w\/o?|and\/or|GitHub|TypeScript|JavaScript|\d+(?:\.\d+)*|_+|\*\*+)$/;
const ALTERNATIVES =
  /\b(commit|push|npm|yarn|pnpm|pip|edit|read|add|delete)\/(?=(?:commit|push|npm|yarn|pnpm|poetry|delete|merge|write|modify)\b(?![./]\w))/gi;
const FOLDED = /[à-ÿ~ßё❌⛔]|🚫/g;
const FOLDS: Record<string, string> = {
  '~': ' ',
  ß: 'ss',
  ё: 'е',
  '❌': ' dont ',
  '⛔': ' dont ',
  '🚫': ' dont ',
};
const WORD_OR_MARK =
  /[a-z0-9§\u0400-\u04ff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af-]+| --? |\.{3}|[,;:()—–，、；：（）]/g;
const MARKS = Object.entries({
  '，': ',',
  '、': ',',
  '；': ';',
  '：': ':',
  '（': '(',
  '）': ')',
  '–': '~',
  '—': '~',
  ' - ': '~',
  ' -- ': '~',
  '...': '~',
});
const SPELLINGS = new Map([
  ...MARKS,
  ...(ENGLISH.language.spellings ?? '').split(/\s+/).map((pair) => pair.split('>') as [string, string]),
]);

export function plainOf(sentence: string): Plain {
  const things: string[] = [];
  const masked = sentence
    .replaceAll('§', ' ')
    .replace(/(?<![\w*/.])([*_])([A-Za-z][A-Za-z' ]*)\1(?![\w*/])/g, '$2')
    .replace(/\bconsole logs\b/gi, 'console.log')
    .replace(ALTERNATIVES, '$1 or ')
    .replace(THING, (whole: string, code?: string, double?: string, curly?: string, single?: string) => {
      const quoted = code ?? double ?? curly ?? single;
      const thing = quoted ?? (whole === '.' ? whole : whole.replace(/\.+$/, ''));
      if (!quoted && NO_THING.test(thing)) return whole;
      things.push(thing.trim());
      return ' § ';
    });
  const wordList = wordsOf(masked);
  // Parsing stores Latin text in one byte a letter, which spares each pattern a second compilation for two.
  return { words: JSON.parse(`"${wordList.join(' ')}"`) as string, wordList, things };
}

function wordsOf(masked: string): string[] {
  const words = masked
    .toLowerCase()
    .replace(FOLDED, (letter) => FOLDS[letter] ?? letter.normalize('NFD').charAt(0))
    .replace(/n['’`´;]t\b|(?<=do)['’]nt\b/g, 'nt')
    .match(WORD_OR_MARK);
  return words?.map((word) => SPELLINGS.get(word) ?? word) ?? [];
}
