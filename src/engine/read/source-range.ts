import { readFile } from 'node:fs/promises';
import { findInJson, type Span } from '../../core/basics/find-in-json';
import type { Source } from '../../core/model/block';
import type { Profile } from '../../core/report/profile';
import type { SourcePlace, TextPosition, TextRange } from '../../core/views/source';
import { recordText, sourcesAt } from './record-text';

/** What to select for a link: in its file, or with `isCopy` in the `recordText` of it. Null where nothing is known. */
export async function sourceRange(
  profile: Profile,
  place: SourcePlace,
  isCopy: boolean,
): Promise<TextRange | null> {
  const { trace } = profile.analysis;
  const block = typeof place.blockId === 'number' ? trace.blocks[place.blockId] : undefined;
  const wanted = [place.quote, block && (await profile.textsOf([block])).get(block)];
  const isOwnRecord = block?.source.file === place.file && block.source.line === place.line;
  const { text, record } = isCopy
    ? await copyOf(profile, place)
    : await fileAround(place.file, isOwnRecord ? [block.source] : sourcesAt(trace, place));
  if (!record) return null;
  const json = text.slice(record.start, record.end);
  let span: Span | undefined;
  for (const words of wanted) if (words) span ??= findInJson(json, words);
  return [
    positionAt(text, record.start + (span?.start ?? 0)),
    positionAt(text, record.start + (span?.end ?? 0)),
  ];
}

interface Document {
  text: string;
  /** The part of it to search. */
  record?: Span;
}

async function copyOf({ analysis }: Profile, place: SourcePlace): Promise<Document> {
  const text = await recordText(analysis.trace, place);
  return { text, record: { start: 0, end: text.length } };
}

async function fileAround(file: string, sources: Source[]): Promise<Document> {
  const [first, last] = [sources[0], sources.at(-1)];
  if (!first || !last) return { text: '' };
  const bytes = await readFile(file);
  const upTo = (byteOffset: number): string => new TextDecoder().decode(bytes.subarray(0, byteOffset));
  const text = upTo(last.byteOffset + last.byteLength);
  return { text, record: { start: upTo(first.byteOffset).length, end: text.length } };
}

function positionAt(text: string, charOffset: number): TextPosition {
  const lines = text.slice(0, charOffset).split('\n');
  return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
}
