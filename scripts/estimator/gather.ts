// Usage: npx tsx scripts/estimator/gather.ts <scratch> [corpus]
// Fills <scratch>/fit and <scratch>/judge with text, as <kind>/<source>/. Needs Debian 12 on x64, with
// apt-get, dpkg-deb and gettext's msgunfmt. Without a corpus, the fit lacks agent traffic. A corpus has:
//   requests/*.jsonl   rows of `api`, `model`, `request`, `input_tokens` and `flags`
//   traces/<agent>/    transcripts, and a SOURCES.tsv of those files and their repositories
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { spacedJson } from '../../src/core/messages/rendering/claude';
import { asToolOutput, generatedSources } from './generated';
import { debianSources, readText, sampleTexts } from './packages';
import { type Random, seededRandom } from './random';
import { recordedSources, useOf } from './recordings';
import { filesUnder, type Source, writeSource } from './texts';

const [scratch, corpus] = process.argv.slice(2);
if (!scratch) throw new Error('Name a scratch folder for the texts.');

const random = seededRandom(1);
const groups = [
  corpus ? recordedSources(corpus) : [],
  generatedSources('fit', 500, random),
  generatedSources('judge', 30, random),
  npmSources(random),
  debianSources(scratch, random),
];
for (const group of groups) {
  for (const source of group) {
    writeSource(scratch, source);
    if (source.kind !== 'code') continue;
    const texts = source.texts.filter(() => random() < 0.25).map((code) => asToolOutput(code, random));
    writeSource(scratch, { ...source, kind: 'listings-and-diffs', texts });
  }
}

/** The project's own development dependencies, with a scope as one source. */
function* npmSources(next: Random): Generator<Source> {
  const modules = fileURLToPath(new URL('../../node_modules', import.meta.url));
  const readJson = (file: string): string => {
    const text = readText(file);
    return next() < 0.5 ? text : spacedJson(JSON.parse(text));
  };
  // Tokenizers are left out because their sources are vocabulary lists.
  for (const name of readdirSync(modules).filter((entry) => !/^\.|tokenizer/.test(entry))) {
    const [use, files] = [useOf(name), filesUnder(join(modules, name))];
    const sample = (pattern: RegExp, read = readText): string[] =>
      sampleTexts(
        files.filter((file) => pattern.test(file)),
        use === 'fit' ? 1 : 0.02,
        read,
        next,
      );
    yield { use, kind: 'code', name, texts: sample(/\.([cm]?[jt]sx?|css)$/) };
    yield { use, kind: 'markdown', name, texts: sample(/(?<!licen[cs]e)\.md$/i) };
    yield { use, kind: 'json', name, texts: sample(/(package|schema)\.json$/, readJson) };
  }
}
