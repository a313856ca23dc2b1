import { SUMMARY_LABEL, withOrigin, type Origins } from '../../../messages/injected-text';
import type { SentDraft } from '../../../messages/shape';

// Codex sends its own context among the user's messages.

const CODEX_ORIGINS: Origins = [
  [/^# (AGENTS\.md) instructions/, 'memory', 'AGENTS.md'],
  [/^<user_instructions>/, 'memory', 'AGENTS.md'],
  [/^<skill>\s*<name>[^<]*<\/name>\s*<path>([^<]+)/, 'memory', 'Skill'],
  [/^<skills_instructions>/, 'memory', 'Skill listing'],
  [/^<environment_context>/, 'system', 'Environment'],
  [/^<permissions instructions>/, 'system', 'Permissions'],
  [/^<model_(?:switch|instructions)>/, 'system', 'Instructions for the new model'],
  [/^<turn_aborted>/, 'system', 'Turn aborted'],
  [/^<(?:recommended_plugins|codex_\w+|goal_context|hook_prompt|\/?image)\b/, 'system', 'Added by Codex'],
  [/^<subagent_notification>/, 'toolResults', 'Result of a sub-agent'],
  [/^<user_(?:shell_command|action)>/, 'toolResults', 'Command output'],
  [/^Another language model started to solve/, 'summary', SUMMARY_LABEL],
];

const REQUEST_HEADING = '## My request for Codex:';

export function splitByOrigin(draft: SentDraft): SentDraft[] {
  return apartFromEditorContext(withOrigin(draft, CODEX_ORIGINS));
}

/** The editor extension puts the open files and the selection ahead of what the person typed. */
function apartFromEditorContext(draft: SentDraft): SentDraft[] {
  const at = draft.kind === 'prompt' ? draft.text.indexOf(REQUEST_HEADING) : -1;
  if (at < 0) return [draft];
  const end = at + REQUEST_HEADING.length;
  return [
    { layer: 'retrieved', kind: 'text', label: 'Context from the editor', text: draft.text.slice(0, end) },
    { ...draft, text: draft.text.slice(end) },
  ];
}
