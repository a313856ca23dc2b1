import type { BlockDraft } from '../../../messages/block-draft';
import { SUMMARY_LABEL } from '../../../messages/injected-text';
import type { JsonObject } from '../../../basics/json';

// Much of what a transcript files under the user's name was written by Claude Code itself.

type Origin = Omit<BlockDraft, 'text'>;

/** A guess, above any path, at the length of the line that names a skill's folder. */
const SKILL_LINE_CHARS = 500;

const TAGGED: [RegExp, Origin][] = [
  [/^<system-reminder>/, { layer: 'system', kind: 'text', label: 'Reminder' }],
  [
    /^(<local-command-caveat>|Caveat: The messages below)/,
    { layer: 'system', kind: 'text', label: 'Command caveat' },
  ],
  [/^<(local-command|bash)-std(out|err)>/, { layer: 'toolResults', kind: 'text', label: 'Command output' }],
  [/^<task-notification>/, { layer: 'toolResults', kind: 'text', label: 'Result of a background task' }],
  [/^<ide_selection>/, { layer: 'retrieved', kind: 'text', label: 'Selection in the editor' }],
  [/^<ide_\w+>/, { layer: 'system', kind: 'text', label: 'Note from the editor' }],
  [/^\[(Request interrupted|Image: source)/, { layer: 'system', kind: 'text' }],
];

function between(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : '';
}

function commandOrigin(text: string): Origin {
  const request = between(text, 'command-args');
  const label = `${between(text, 'command-name')} ${request}`;
  const start = text.indexOf(request, text.indexOf('<command-args>') + '<command-args>'.length);
  const body = { start, end: start + request.length };
  return { layer: 'user', kind: request.includes(' ') ? 'prompt' : 'text', label, body };
}

/** A skill's body or a command's expansion. */
function injectedOrigin(text: string): Origin {
  const skill = /^Base directory for this skill: .*[\\/](.+)/.exec(text.slice(0, SKILL_LINE_CHARS))?.[1];
  return { layer: 'memory', kind: 'text', label: skill && `Skill ${skill}` };
}

function originOf(text: string, record: JsonObject): Origin {
  if (record.isCompactSummary === true) return { layer: 'summary', kind: 'text', label: SUMMARY_LABEL };
  const tagged = TAGGED.find(([pattern]) => pattern.test(text));
  if (tagged) return tagged[1];
  if (/^<command-(name|message)>/.test(text)) return commandOrigin(text);
  return record.isMeta === true ? injectedOrigin(text) : { layer: 'user', kind: 'prompt' };
}

export function userTextDraft(text: string, record: JsonObject): BlockDraft {
  const { layer, kind, label, body } = originOf(text, record);
  return { layer, kind, label, body, text };
}
