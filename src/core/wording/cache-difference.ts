import type { ChangeKind, Difference, TextChange } from '../model/cache';
import { CHANGE_NAMES } from './cache';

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

export function describeTextChange({ kind, line, column, values }: TextChange, isFirst = true): string {
  const place = `line ${line}, column ${column} of its text`;
  if (values)
    return `${CHANGE_NAMES[kind]} changed at ${place}: “${values.before}” became “${values.after}”.`;
  if (kind === 'text') return `${isFirst ? 'The first' : 'Another'} difference is at ${place}.`;
  const what = { 'key-order': 'the order of JSON keys', 'line-order': 'the order of lines' }[kind as string];
  return `${isFirst ? 'Only' : 'Then only'} ${what ?? 'white space'} differs, from ${place} on.`;
}
