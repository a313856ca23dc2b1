import type { BlockDraft } from './builder';

/** What a text is, told by how it starts. A pattern's first group, if it has one, is a file's path. */
export type Origins = [pattern: RegExp, layer: BlockDraft['layer'], label: string][];

const HEAD_CHARS = 500;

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
