import { splitTagged, type Origin } from '../../../messages/injected-text';
import type { SentDraft } from '../../../messages/shape';

const ADDED_CONTEXT: Origin = { layer: 'system', kind: 'text', label: 'Context added by Copilot' };
/** It opens the conversation, and outlasts a summary. */
export const GLOBAL_CONTEXT: Origin = { layer: 'system', kind: 'text', label: 'Environment and workspace' };
const PROMPT: Origin = { layer: 'user', kind: 'prompt' };
const ATTACHED: Origin = { layer: 'retrieved', kind: 'text', label: 'Attachments' };
const TAGS = {
  userRequest: PROMPT,
  user_query: PROMPT,
  prompt: PROMPT,
  attachments: ATTACHED,
  attachment: ATTACHED,
};

/** Parts a rendered message into what the person wrote, and what Copilot put around it. Other drafts stay whole. */
export function splitUserMessage(draft: SentDraft): SentDraft[] {
  if (draft.kind !== 'prompt') return [draft];
  const pieces = splitTagged(draft, TAGS, ADDED_CONTEXT);
  if (pieces?.some(({ kind }) => kind === 'prompt')) return pieces;
  return [draft.text.trimStart().startsWith('<environment_info>') ? { ...draft, ...GLOBAL_CONTEXT } : draft];
}
