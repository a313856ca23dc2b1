import type { Source } from '../../model/block';
import { blocksOf } from '../../model/chain';
import { sameInAll } from '../../model/tokens';
import type { BlockDraft } from '../builder';
import type { Conversation } from '../conversation';
import { splitSections, type Origin, type Section } from '../injected-text';
import { asCount, asObject, asObjects, asString, asTimeMs, type JsonObject } from '../json';
import { openAiChat } from '../shapes';
import { thinkingDraft } from '../shapes/drafts';
import { chatParts, resultText } from './content';

/** A request of the person with all that followed it. A log can write its result in a later record. */
export interface Turn {
  request: JsonObject;
  source: Source;
  resultSource: Source;
}

const ADDED_CONTEXT: Origin = { layer: 'system', kind: 'text', label: 'Context added by Copilot' };
/** It opens the conversation, and outlasts a summary. */
const GLOBAL_CONTEXT: Origin = { layer: 'system', kind: 'text', label: 'Environment and workspace' };
const USER_SECTION: Section = {
  start: /<(userRequest|user_query|prompt|attachments?)\b[^>]{0,500}>/g,
  describe: ([, tag = '']) => ({
    ...(tag.startsWith('attachment')
      ? { layer: 'retrieved', kind: 'text', label: 'Attachments' }
      : { layer: 'user', kind: 'prompt' }),
    end: `</${tag}>`,
  }),
};
const PROMPT_TAGS = /^<\w+>\s*|\s*<\/\w+>$/g;
const FAILED_TOOL = /^ERROR(?: while calling tool)?:/;

/** Each round of a turn is one call. */
export function readTurn({ request, source, resultSource }: Turn, conversation: Conversation): void {
  const result = asObject(request.result);
  const metadata = asObject(result.metadata);
  const modelId = asString(request.modelId);
  conversation.model =
    (modelId.endsWith('/auto') && asString(metadata.resolvedModel ?? result.resolvedModel)) || modelId;
  const timeMs = asTimeMs(request.timestamp);
  const rendered = userDrafts(metadata.renderedUserMessage, conversation);
  const context = userDrafts(metadata.renderedGlobalContext, conversation);
  const opening = conversation.blocksFrom(
    context.map((draft) => ({ ...draft, ...GLOBAL_CONTEXT })),
    resultSource,
  );
  if (conversation.history === null) conversation.append(opening);
  if (rendered.length > 0) conversation.add(rendered, resultSource, timeMs);
  else
    conversation.add(
      userDrafts(asObject(request.message).text ?? request.message, conversation),
      source,
      timeMs,
    );
  if (!request.result) return;
  const rounds = asObjects(metadata.toolCallRounds);
  // Without rounds, as in ask mode, the reply is known only as it was shown.
  const shown = asObjects(request.response)
    .map(({ kind, value }) => (kind ? '' : asString(value)))
    .join('');
  if (rounds.length === 0 && (shown || !result.errorDetails)) rounds.push({ response: shown });
  const summaries = [...asObjects(metadata.summaries), asObject(metadata.summary)];
  for (const round of rounds) {
    readRound(round, asObject(metadata.toolCallResults), conversation, resultSource);
    const text = asString(
      round.summary ?? summaries.findLast((each) => round.id && each.toolCallRoundId === round.id)?.text,
    );
    const summary = {
      layer: 'summary',
      kind: 'text',
      label: 'Summary of the earlier history',
      text,
    } as const;
    if (!text) continue;
    const kept = blocksOf(conversation.history).filter(({ label }) => label === GLOBAL_CONTEXT.label);
    conversation.compact([...kept, ...conversation.blocksFrom([summary], resultSource)], resultSource);
  }
}

function userDrafts(content: unknown, conversation: Conversation): BlockDraft[] {
  const parts = chatParts(content).filter(({ text }) => text !== '');
  if (parts.length === 0) return [];
  return openAiChat.messageDrafts({ role: 'user', content: parts }, conversation).flatMap((draft) => {
    const pieces = draft.kind === 'prompt' ? splitSections(draft.text, USER_SECTION, ADDED_CONTEXT) : [];
    if (!pieces.some(({ kind }) => kind === 'prompt')) return draft;
    return pieces.map((piece) =>
      piece.kind === 'prompt' ? { ...piece, text: piece.text.replace(PROMPT_TAGS, '') } : piece,
    );
  });
}

function readRound(round: JsonObject, results: JsonObject, conversation: Conversation, source: Source): void {
  const calls = asObjects(round.toolCalls);
  const drafts = openAiChat.messageDrafts(
    { role: 'assistant', content: round.response, tool_calls: calls },
    conversation,
  );
  const { text, tokens } = asObject(round.thinking);
  const thinking = thinkingDraft([text].flat().map(asString).join(''), '');
  if (asCount(tokens) > 0)
    drafts.unshift({ ...thinking, size: sameInAll(asCount(tokens)), isSizeUnknown: false });
  else if (thinking.text) drafts.unshift(thinking);
  conversation.reply(drafts, source, { id: asString(round.id), timeMs: asTimeMs(round.timestamp) });
  for (const { id } of calls) {
    const content = resultText(results[asString(id)]);
    const made = openAiChat.messageDrafts({ role: 'tool', tool_call_id: id, content }, conversation);
    const isError = FAILED_TOOL.test(content);
    conversation.add(
      isError ? made.map((draft) => ({ ...draft, isError, layer: 'toolResults' })) : made,
      source,
    );
  }
}
