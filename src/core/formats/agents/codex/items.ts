import { concatMap } from '../../../basics/concat-map';
import { onlyLooks } from '../../../model/tool-fact';
import { effectOf } from '../../../shell/reading';
import { sameInAll } from '../../../model/tokens';
import { asFailed } from '../../../messages/injected-text';
import { asObjects, asString, type JsonObject } from '../../../basics/json';
import { openAiResponses } from '../../../messages';
import { textDraft } from '../../../messages/drafts';
import type { ContentContext, SentDraft } from '../../../messages/shape';
import { splitByOrigin } from './user-text';

// Codex's items are those of the Responses API.

/** Codex has no tool that reads files: it runs one of these. */
const FILE_READER = /^(?:cat|sed|nl|head|tail|rg|grep|ls|find)\b/;
/** Each version wraps a command's output in its own way. */
const FAILED_START =
  /^(?:Script (?:failed|error)|\w+ (?:verification )?failed|failed to )|^(?:Command: [^]*?)?(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?(?:Process exited with code|Exit code:) -?[1-9]|^Script completed[^]{0,200}?"exit_code":-?[1-9]/;
const FAILED_END = /"metadata":\{"exit_code":-?[1-9][^{}]*\}\}$/;
// Guesses at how far from each end of a result Codex can note an exit code.
/** Guesses at how far from each end of an output its exit code can stand. The start may repeat a long command. */
const ENVELOPE_CHARS = 4000;
const FOOTER_CHARS = 200;
/** A guess: prose has about four bytes a token, and base64 writes four characters for three bytes. */
const ENCRYPTED_CHARS_PER_TOKEN = 5.3;

export function itemDrafts(item: JsonObject, context: ContentContext): SentDraft[] {
  if (item.type === 'agent_message') return agentMessageDrafts(item);
  // A snapshot for undo, which is not sent.
  if (item.type === 'ghost_snapshot') return [];
  return concatMap(openAiResponses.messageDrafts(item, context), (draft) =>
    draft.kind === 'toolResult' ? [withOutcome(draft, context)] : splitByOrigin(draft),
  );
}

function withOutcome(draft: SentDraft, context: ContentContext): SentDraft {
  const { text, toolCallId = '' } = draft;
  if (FAILED_START.test(text.slice(0, ENVELOPE_CHARS)) || FAILED_END.test(text.slice(-FOOTER_CHARS)))
    return asFailed(draft);
  const tool = context.toolCall(toolCallId)?.tool;
  if (tool && FILE_READER.test(tool.command ?? '') && onlyLooks(effectOf(tool))) draft.layer = 'retrieved';
  return draft;
}

/** A task opens a sub-agent's turn as a prompt does. Any other message is another agent's result. */
function agentMessageDrafts(item: JsonObject): SentDraft[] {
  const parts = asObjects(item.content);
  const text = parts.map((part) => asString(part.text)).join('');
  const encryptedChars = parts.reduce((sum, part) => sum + asString(part.encrypted_content).length, 0);
  const isTask = text.startsWith('Message Type: NEW_TASK');
  return [
    {
      ...textDraft(text, isTask ? 'user' : 'toolResults'),
      label: `${isTask ? 'Task' : 'Message'} from ${asString(item.author) || 'another agent'}`,
      framing: sameInAll(Math.round(encryptedChars / ENCRYPTED_CHARS_PER_TOKEN)),
    },
  ];
}
