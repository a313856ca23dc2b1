import { splitSections, type Origin, type Section } from '../../../messages/injected-text';
import type { SentDraft } from '../../../messages/shape';

const ADDED_CONTEXT: Origin = { layer: 'system', kind: 'text', label: 'Context added by Copilot' };
/** It opens the conversation, and outlasts a summary. */
export const GLOBAL_CONTEXT: Origin = { layer: 'system', kind: 'text', label: 'Environment and workspace' };
const USER_SECTION: Section = {
  start: /<(userRequest|user_query|prompt|attachments?)\b[^>]{0,500}>/g,
  describe: ([, tag = '']) => ({
    ...(tag.startsWith('attachment')
      ? { layer: 'retrieved', kind: 'text', label: 'Attachments' }
      : { layer: 'user', kind: 'prompt' }),
    end: `</${tag}>`,
  }),
};
const PROMPT_TAGS = /^<\w+>\s*|(?<!\s)\s*<\/\w+>$/g;

/** Parts a rendered message into what the person wrote, and what Copilot put around it. Other drafts stay whole. */
export function splitUserMessage(draft: SentDraft): SentDraft[] {
  if (draft.kind !== 'prompt') return [draft];
  const pieces: SentDraft[] = splitSections(draft.text, USER_SECTION, ADDED_CONTEXT);
  if (!pieces.some(({ kind }) => kind === 'prompt'))
    return [
      draft.text.trimStart().startsWith('<environment_info>') ? { ...draft, ...GLOBAL_CONTEXT } : draft,
    ];
  return pieces.map((piece, index) => ({
    ...piece,
    text: piece.kind === 'prompt' ? piece.text.replace(PROMPT_TAGS, '') : piece.text,
    ...(index === pieces.length - 1 && { framing: draft.framing, marker: draft.marker }),
  }));
}
