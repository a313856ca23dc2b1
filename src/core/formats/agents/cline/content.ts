import { cline } from '../../../agents/cline';
import { asKeyword, asString, type JsonObject } from '../../../basics/json';
import { anthropic, openAiChat } from '../../../messages';
import { partsOf } from '../../../messages/drafts';
import { splitTagged, type Origin } from '../../../messages/injected-text';
import type { SentDraft } from '../../../messages/shape';
import type { Content } from '../../reader/conversation-rows';

// Cline and its forks keep Anthropic's messages. Without native tool calls, a call is XML in the reply's
// text, and its result is text under the user's name.

const ADDED: Origin = { layer: 'system', kind: 'text', label: 'Added by the agent' };
const PROMPT: Origin = { layer: 'user', kind: 'prompt' };
const TAGS: Record<string, Origin> = {
  ...Object.fromEntries(
    ['task', 'user_message', 'user_input', 'feedback', 'answer'].map((tag) => [tag, PROMPT]),
  ),
  file_content: { layer: 'retrieved', kind: 'text', label: 'Attached file' },
  environment_details: { ...ADDED, label: 'Environment details' },
};
const OWN_NOTE =
  /^\s*(?:\[(?:TASK RESUMPTION|ERROR|SYSTEM|Sliding window)|# (?:task_progress|TODO|AUTOMATIC)|<explicit_instructions)/i;
const RESULT_HEADER = /^\[(\w+)[^]{0,4000}?\] Result:/;
/** The results of these tools, and a refusal, quote the person. */
const QUOTES_PERSON =
  /^(?:\[(?:attempt_completion|ask_followup_question|plan_mode_respon)|(?:\[.*\] Result:\s*)?(?:The user |<(?:answer|user_message)>))/;
const TOOL_NAMES = Object.values(cline.tools.effects).join(' ').split(' ');
const XML_CALL = new RegExp(`<(${TOOL_NAMES.join('|')})>`);
const XML_ARGUMENT = /<(\w{1,40})>/g;

/** A message with a bill is a reply however its role is spelled, so that no bill is lost. */
export function isReply({ role, metrics }: JsonObject): boolean {
  return asKeyword(role) === 'assistant' || Boolean(metrics);
}

/** What each part of a message holds. Cline's later edits name a part by its index. */
export function contentOfParts(message: JsonObject, callId: string): Content[] {
  const parts = partsOf(message.content);
  if (isReply(message)) return parts.map((part, index) => replyContent(part, `${callId}-${index}`));
  const isBareHeader = (part: JsonObject | undefined): boolean =>
    RESULT_HEADER.exec(asString(part?.text))?.[0] === part?.text && part?.type === 'text';
  return parts.map((part, index) => {
    // Older versions put a result's header in a part of its own.
    if (isBareHeader(part) && parts[index + 1]?.type === 'text') return [];
    const header = isBareHeader(parts[index - 1]) ? `${asString(parts[index - 1]?.text)}\n` : '';
    const text = header + asString(part.text);
    const name = part.type === 'text' ? RESULT_HEADER.exec(text)?.[1] : undefined;
    if (name)
      return [{ shape: openAiChat, body: { role: 'tool', name, content: text }, refile: splitResult }];
    return [{ shape: anthropic, body: { role: 'user', content: [part] }, refile: splitInput }];
  });
}

function splitInput(draft: SentDraft): SentDraft[] {
  if (draft.kind !== 'prompt') return splitResult(draft);
  return splitTagged(draft, TAGS, ADDED) ?? [OWN_NOTE.test(draft.text) ? { ...draft, ...ADDED } : draft];
}

function splitResult(draft: SentDraft): SentDraft[] {
  if (draft.kind !== 'toolResult' || !QUOTES_PERSON.test(draft.text)) return [draft];
  const [first, ...rest] = splitTagged(draft, TAGS, ADDED) ?? [draft];
  // The result itself stays, if only as an empty one, so that its call is seen to be answered.
  if (!first || first.label === ADDED.label) return [{ ...draft, text: first?.text ?? '' }, ...rest];
  return first === draft ? [draft] : [{ ...draft, text: '' }, first, ...rest];
}

function replyContent(part: JsonObject, callId: string): Content {
  // Reasoning without a signature is kept to be shown, and is not sent again.
  if (
    part.type === 'reasoning' ||
    part.type === 'thoughtSignature' ||
    (part.type === 'thinking' && !part.signature)
  )
    return [];
  const content = part.type === 'text' ? withXmlCall(asString(part.text), callId) : [part];
  return [{ shape: anthropic, body: { role: 'assistant', content } }];
}

/** A reply may make one such call, and ends with it. */
function withXmlCall(text: string, id: string): JsonObject[] {
  const [opening = '', name = ''] = XML_CALL.exec(text) ?? [];
  const [index, end] = [text.indexOf(opening), text.lastIndexOf(`</${name}>`)];
  if (!name || end < index) return [{ type: 'text', text }];
  const [before, after] = [text.slice(0, index), text.slice(end + opening.length + 1)];
  const said = (piece: string): JsonObject[] => (piece.trim() ? [{ type: 'text', text: piece }] : []);
  return [
    ...said(before),
    { type: 'tool_use', id, name, input: xmlArguments(text.slice(index + opening.length, end)) },
    ...said(after),
  ];
}

function xmlArguments(xml: string): JsonObject {
  const entries: [string, string][] = [];
  let from = 0;
  for (const { 0: opening, 1: name = '', index } of xml.matchAll(XML_ARGUMENT)) {
    if (index < from) continue;
    const end = xml.indexOf(`</${name}>`, index);
    from = end < 0 ? xml.length : end;
    entries.push([name, xml.slice(index + opening.length, from).trim()]);
  }
  const input = Object.fromEntries(entries);
  // Roo Code nests the path of each file that it reads.
  const path = /<path>([^<]+)<\/path>/.exec(input.args ?? '')?.[1];
  return path ? { path, ...input } : input;
}
