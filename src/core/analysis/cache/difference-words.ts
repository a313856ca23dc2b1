import type { ChangeKind } from '../../model/cache';
import type { Difference } from './difference';

export function describeDifference({ kind, level, before, after, value }: Difference): string {
  const name = `“${(before ?? after)?.label ?? ''}”`;
  const shown = (text: string | undefined): string => text?.slice(0, 120) ?? 'its default';
  const where = level === 'system' ? 'the system prompt' : 'the history';
  const sentences: Record<ChangeKind, string> = {
    model: `The model changed from ${shown(value?.before)} to ${shown(value?.after)}.`,
    setting: `The setting ${value?.name} changed from ${shown(value?.before)} to ${shown(value?.after)}.`,
    'tools-reordered': `The tools were reordered: “${after?.label}” stands where ${name} stood.`,
    'tool-added': `The tool ${name} was added.`,
    'tool-removed': `The tool ${name} was removed.`,
    'tool-edited': `The definition of the tool ${name} changed.`,
    'block-edited':
      level === 'system'
        ? 'The system prompt differs from that of the call before.'
        : `The block ${name} was edited.`,
    'block-cleared': `The block ${name} was cleared.`,
    'block-inserted': `The block ${name} was inserted into ${where}.`,
    'block-removed': `The block ${name} was removed from ${where}.`,
    'window-slid': `The window slid: the oldest messages were dropped, from ${name} on.`,
  };
  return sentences[kind];
}
