// Text from Debian 12 packages. A package is either fitted or judged, never both.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { type Random, shuffle } from './random';
import { filesUnder, type Source, type Use } from './texts';

/** Prose is sorted into kinds by its script. */
type Row = [use: Use, kind: string, files: RegExp, megabytes: number, packages: string];

const MANUALS = /\/man\/.*\.gz$/;
const FORTUNES = /\/fortunes\/[^.]*$/;
const CATALOGS = /\.mo$/;
const CODE = /\.(go|rs|rb|php|py|js|ts|css|vim|cmake|pm|sql|java|lua|el|hs|c|h|tcc|hpp|sh)$|completions\//;

const ROWS: Row[] = [
  ['fit', 'prose', MANUALS, 1.5, 'manpages manpages-dev manpages-de manpages-fr manpages-es manpages-ja'],
  [
    'fit',
    'prose',
    MANUALS,
    1.5,
    'manpages-zh manpages-ru manpages-pl manpages-pt-br manpages-tr manpages-uk',
  ],
  ['fit', 'prose', FORTUNES, 3, 'fortunes fortunes-de fortunes-ru fortunes-zh fortunes-cs fortunes-it'],
  ['fit', 'prose', CATALOGS, 8, 'libgtk-3-common vlc-l10n gnome-control-center-data libglib2.0-data'],
  ['fit', 'prose', /\.html$/, 16, 'debian-handbook'],
  ['fit', 'prose', /\.(rst\.txt|pod|dict\.dz)$/, 6, 'python3.11-doc linux-doc-6.1 perl-doc dict-gcide'],
  ['fit', 'prose', /\/dict\//, 2, 'wamerican-large'],
  ['fit', 'prose', /i18n\/.*\.json$/, 24, 'mediawiki'],
  ['fit', 'code', CODE, 8, 'golang-1.19-src rust-src mediawiki'],
  [
    'fit',
    'code',
    CODE,
    3,
    'libruby3.1 python3-django vim-runtime cmake-data libstdc++-12-dev bash-completion',
  ],
  ['fit', 'markup', /\.(html|svg|xml|toml|ya?ml|json)$/, 2, 'python3.11-doc rust-src mediawiki iso-codes'],
  ['fit', 'unicode', /emoji.*\.txt$/, 1, 'unicode-data'],
  ['judge', 'prose', MANUALS, 0.3, 'manpages-it'],
  ['judge', 'prose', FORTUNES, 0.3, 'fortunes-es fortunes-br'],
  ['judge', 'prose', CATALOGS, 1.5, 'evince-common nautilus-data'],
  ['judge', 'prose', /\.(txt|html)$/, 0.6, 'git-doc postgresql-doc-15'],
  [
    'judge',
    'prose',
    /\.html$/,
    0.3,
    'debian-reference-ja debian-reference-zh-cn debian-reference-de debian-reference-fr',
  ],
  ['judge', 'code', CODE, 0.4, 'python3-sphinx php-twig php-symfony-console'],
  ['judge', 'markup', /\/C\/.*\.(page|svg)$/, 0.4, 'gnome-user-docs'],
];

export function* debianSources(scratch: string, random: Random): Generator<Source> {
  for (const [use, kind, pattern, megabytes, names] of ROWS) {
    for (const name of names.split(' ')) {
      const folder = unpack(scratch, name);
      const all = filesUnder(folder);
      const files = all.filter((file) => pattern.test(file));
      const texts = sampleTexts(files, megabytes, kind === 'prose' ? readProse : readText, random);
      for (const text of new Set(texts.map((text) => (kind === 'prose' ? proseKind(text) : kind)))) {
        yield {
          use,
          kind: text,
          name,
          texts: texts.filter((each) => kind !== 'prose' || proseKind(each) === text),
        };
      }
      const listing = all
        .slice(0, 3000)
        .map((file) => relative(folder, file))
        .join('\n');
      yield { use, kind: 'paths', name, texts: cutIntoTexts(listing, random).slice(0, 20) };
    }
  }
}

function unpack(scratch: string, name: string): string {
  const [downloads, folder] = [join(scratch, 'deb'), join(scratch, 'raw', name)];
  if (existsSync(folder)) return folder;
  mkdirSync(downloads, { recursive: true });
  execFileSync('apt-get', ['download', name], { cwd: downloads });
  const archive = readdirSync(downloads).find((file) => file.startsWith(`${name}_`))!;
  mkdirSync(folder, { recursive: true });
  execFileSync('dpkg-deb', ['-x', join(downloads, archive), folder]);
  return folder;
}

/** Texts from files in random order, up to a size. One file gives only a share, unless files are few. */
export function sampleTexts(
  files: string[],
  megabytes: number,
  read: (file: string) => string,
  random: Random,
): string[] {
  const texts: string[] = [];
  const textsPerFile = Math.max(4, (megabytes * 600) / files.length);
  let chars = 0;
  for (const file of shuffle(random, files)) {
    const whole = read(file);
    // A replacement character means that the file is not UTF-8.
    if (whole.includes('\ufffd')) continue;
    for (const text of shuffle(random, cutIntoTexts(whole, random)).slice(0, textsPerFile)) {
      texts.push(text);
      chars += text.length;
      if (chars > megabytes * 1e6) return texts;
    }
  }
  return texts;
}

/** Lengths are spread evenly on a log scale from 1,000 to 8,000 characters. */
function cutIntoTexts(whole: string, random: Random): string[] {
  const texts: string[] = [];
  for (let start = 0; start < whole.length;) {
    const end = start + Math.round(1000 * 8 ** random());
    const lineEnd = whole.slice(end, end + 200).indexOf('\n') + 1;
    texts.push(whole.slice(start, end + lineEnd));
    start = end + lineEnd;
  }
  return texts;
}

export function readText(file: string): string {
  const bytes = readFileSync(file);
  return (/\.(gz|dz)$/.test(file) ? gunzipSync(bytes) : bytes).toString('utf8');
}

/** Drops most markup, so that the size allowed is spent on words. */
function readProse(file: string): string {
  if (file.endsWith('.mo')) {
    const catalog = execFileSync('msgunfmt', ['--no-wrap', file], {
      encoding: 'utf8',
      maxBuffer: 1 << 26,
      stdio: 'pipe',
    });
    return Array.from(catalog.matchAll(/^msgstr\S* "(.+)"$/gm), (match) => match[1]).join('\n');
  }
  const text = readText(file);
  if (file.endsWith('.json'))
    return Object.values(JSON.parse(text) as object)
      .filter((value) => typeof value === 'string')
      .join('\n');
  if (file.endsWith('.html')) return text.replace(/<[^>]*>/g, '').replace(/\n\s+/g, '\n');
  return MANUALS.test(file) ? text.replace(/^\..*\n|\\f[A-Z]|\\/gm, '') : text;
}

function proseKind(text: string): string {
  const share = (pattern: RegExp): number => (text.match(pattern)?.length ?? 0) / text.length;
  if (share(/[\u3040-\u9fff\uac00-\ud7a3]/g) > 0.05) return 'cjk';
  if (share(/[\u0370-\u1dff]/g) > 0.05) return 'other-scripts';
  return share(/[\u00c0-\u024f]/g) < 0.001 && share(/\b(the|and|of|to)\b/g) > 0.002
    ? 'english'
    : 'other-latin';
}
