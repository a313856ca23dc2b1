// Text from recorded agent traffic and prompt files. A repository is either fitted or judged, never both.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { spacedJson } from '../../src/core/messages/rendering/claude';
import { filesUnder, type Source, type Use } from './texts';

type Emit = (kind: string, text: string) => void;

/** Reads a corpus with `traces`, `requests`, `paired` and `prompts` folders. A text is kept only once. */
export function recordedSources(corpus: string): Source[] {
  const sources = new Map<string, Source>();
  const seen = new Set<string>();
  // What is fitted goes first, so that a text on both sides is not judged.
  const files = listFiles(corpus).sort(([a], [b]) => useOf(a).localeCompare(useOf(b)));
  for (const [name, file] of files) {
    const emit: Emit = (kind, text) => {
      if (text.length < 20 || seen.has(text)) return;
      seen.add(text);
      const source = sources.get(`${kind}/${name}`) ?? { use: useOf(name), kind, name, texts: [] };
      sources.set(`${kind}/${name}`, source);
      source.texts.push(text);
    };
    const kind = /prompts\/(workspaces|singles)/.test(file) ? 'prompt-files' : 'agent-messages';
    for (const value of readValues(file)) collect(value, kind, emit);
  }
  return [...sources.values()];
}

/** One owner in three is held out, with all of its repositories. */
export function useOf(name: string): Use {
  const owner = name.split(/\/|\+|__|\.|-/)[0]!.toLowerCase();
  return createHash('sha256').update(owner).digest()[0]! % 3 === 0 ? 'judge' : 'fit';
}

export function listFiles(corpus: string): [name: string, file: string][] {
  const rows = readFileSync(join(corpus, 'traces/SOURCES.tsv'), 'utf8').trim().split('\n').slice(1);
  const traces = rows.map((row): [string, string] => {
    const [file, repository] = row.split('\t');
    return [repository!, join(corpus, 'traces', file!)];
  });
  const others = ['requests', 'prompts/workspaces', 'prompts/tools', 'paired']
    .flatMap((folder) => filesUnder(join(corpus, folder)))
    .filter((file) => !file.includes('/paired/') || file.endsWith('wire.jsonl'))
    .map((file): [string, string] => [basename(file), file]);
  return [...traces, ...others].filter(([, file]) => /\.(jsonl?|traj|har)$/.test(file));
}

/** A file is one JSON value or one a line. Recordings hold some broken lines, which are passed over. */
export function readValues(file: string): unknown[] {
  const text = readFileSync(file, 'utf8');
  return (file.endsWith('.jsonl') ? text.split('\n') : [text]).flatMap((json) => {
    try {
      return [JSON.parse(json) as unknown];
    } catch {
      return [];
    }
  });
}

function collect(value: unknown, kind: string, emit: Emit): void {
  if (typeof value === 'string') {
    // Signatures, images and identifiers are not text that a model is billed for.
    if (/\s/.test(value)) emit(kind, value);
    return;
  }
  if (typeof value !== 'object' || value === null) return;
  const record = value as Record<string, unknown>;
  const { name, description } = record;
  const parameters = record.input_schema ?? record.inputSchema ?? record.parameters;
  if (name && description && parameters) {
    emit('tool-schemas', `<function>${spacedJson({ description, name, parameters })}</function>`);
    return;
  }
  const isOutput = [record.type, record.role].some(
    (tag) => typeof tag === 'string' && /^tool$|result$|_output$/i.test(tag),
  );
  for (const [key, child] of Object.entries(record)) {
    if (key !== 'toolUseResult') collect(child, isOutput ? 'agent-tool-output' : kind, emit);
  }
}
