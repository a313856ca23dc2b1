import type { BlockDraft } from './block-draft';
import type { SentDraft } from './shape';

/** What a text is, told by how it starts. A pattern's first group, if it has one, is a file's path. */
export type Origins = [pattern: RegExp, layer: BlockDraft['layer'], label: string][];

/** A guess that holds every opening which names a text's origin, with a file's path. */
const HEAD_CHARS = 500;

const OUTER_TAGS = /^<[^>]*>\s*|(?<!\s)\s*<\/\w+>$/g;

/** Agents send their own context under the user's name. This files such a text where it belongs. */
export function withOrigin<Draft extends BlockDraft>(draft: Draft, origins: Origins): Draft {
  if (draft.kind !== 'prompt' && draft.layer !== 'system') return draft;
  const head = draft.text.slice(0, HEAD_CHARS).trimStart();
  for (const [pattern, layer, label] of origins) {
    const match = pattern.exec(head);
    if (match) return { ...draft, layer, kind: 'text', label, path: match[1] };
  }
  return draft;
}

export type Origin = Pick<BlockDraft, 'layer' | 'kind' | 'label' | 'path'>;

/** A part of a text that has an origin of its own. `start` must be global. */
export interface Section {
  start: RegExp;
  describe(match: RegExpExecArray): Origin & { end: string };
}

/** Cuts a text that mixes origins into its sections, and the pieces between them. Nothing but blank space is lost. */
export function splitSections(text: string, section: Section, between: Origin): BlockDraft[] {
  const drafts: BlockDraft[] = [];
  const add = (origin: Origin, piece: string): void => {
    if (piece.trim()) drafts.push({ ...origin, text: piece });
  };
  let from = 0;
  for (const match of text.matchAll(section.start)) {
    if (match.index < from) continue;
    const { end, ...origin } = section.describe(match);
    const endAt = text.indexOf(end, match.index);
    if (endAt < 0) break;
    add(between, text.slice(from, match.index));
    from = endAt + end.length;
    add(origin, text.slice(match.index, from));
  }
  add(between, text.slice(from));
  return drafts;
}

/**
 * Cuts a message into the elements that an agent wraps its pieces in. A prompt loses its tags.
 * Undefined where the message has no such element.
 */
export function splitTagged(
  draft: SentDraft,
  tags: Record<string, Origin>,
  between: Origin,
): SentDraft[] | undefined {
  const start = new RegExp(`<(${Object.keys(tags).join('|')})(?: [^>]{0,500})?>`, 'g');
  const describe: Section['describe'] = ([, tag = '']) => ({ ...(tags[tag] ?? between), end: `</${tag}>` });
  const pieces = splitSections(draft.text, { start, describe }, between);
  if (!draft.text.match(start)) return undefined;
  return pieces.map((piece, index) => ({
    ...piece,
    text: piece.kind === 'prompt' ? piece.text.replace(OUTER_TAGS, '') : piece.text,
    ...(index === pieces.length - 1 && { framing: draft.framing, marker: draft.marker }),
  }));
}

export const SUMMARY_LABEL = 'Summary of the earlier history';

export function summaryDraft(text: string, label = SUMMARY_LABEL): BlockDraft {
  return { layer: 'summary', kind: 'text', label, text };
}

/** For a shape that has no way to say that a tool failed. */
export function asFailed(result: BlockDraft): BlockDraft {
  return { ...result, isError: true, layer: 'toolResults' };
}

/** A log or a span does not say who wrote a user's message. These are the programs' own that real ones showed. */
const PROGRAM_TEXTS: Origins = [
  [/^Now proceed and carry out this plan/, 'system', 'Order to carry out the plan'],
  [/^You are a world expert at analyzing a situation/, 'system', 'Order to make a plan'],
  [/^<(?:environment_context|session_context)>/, 'system', 'Environment'],
  [/^<local-command-(?:stdout|caveat)>/, 'system', 'Output of a slash command'],
];

export function withProgramOrigin<Draft extends BlockDraft>(draft: Draft): Draft {
  return withOrigin(draft, PROGRAM_TEXTS);
}
