import type { Block, Source } from '../../../model/block';
import { CLAUDE_FRAMING } from '../../../providers/anthropic-framing';
import { asObject, asString, asStrings, type JsonObject } from '../../../basics/json';
import { draftsOfPart, referencedTools } from '../../../messages/anthropic-content';
import { partsOf } from '../../../messages/drafts';
import type { SentDraft } from '../../../messages/shape';
import { attachmentDrafts } from './attachments';
import { eventAt, type RecordContent } from './conversation';
import type { Session } from './session';
import { userTextDraft } from './user-text';

// What each kind of record, other than a reply, adds to the next request.

export function userEntry(record: JsonObject, source: Source, session: Session): RecordContent {
  const parts = partsOf(asObject(record.message).content);
  const drafts: SentDraft[] = [];
  for (const part of parts) {
    if (part.type === 'text') drafts.push(userTextDraft(asString(part.text), record));
    else for (const draft of draftsOfPart(part, 'user', session)) drafts.push(draft);
  }
  const blocks = session.addBlocks(drafts, source);
  const result = parts.find(({ type }) => type === 'tool_result');
  if (result) {
    const agentId = asString(asObject(record.toolUseResult).agentId);
    if (agentId || result.is_error !== true)
      session.noteLaunch(asString(result.tool_use_id), agentId, source);
    const loadsTools = drafts.some((draft) => draft.loadsTools?.length)
      ? parts.flatMap(referencedTools)
      : undefined;
    return {
      blocks,
      slot: 'result',
      loadsTools,
      event: loadsTools && eventAt('tool-loaded', source),
    };
  }
  if (record.isCompactSummary === true) return { blocks, slot: 'lead' };
  return { blocks, slot: 'prompt', event: record.isMeta === true ? undefined : eventAt('prompt', source) };
}

export function attachmentEntry(record: JsonObject, source: Source, session: Session): RecordContent | null {
  const blocks = session.addBlocks(attachmentDrafts(record, session), source);
  if (blocks.length === 0) return null;
  if (blocks.some(({ kind }) => kind === 'prompt')) return { blocks, slot: 'prompt' };
  return { blocks, slot: record.renderedRole === 'system' ? 'trail' : 'lead' };
}

export function systemEntry(record: JsonObject, source: Source, session: Session): RecordContent | null {
  if (record.subtype === 'local_command') {
    return {
      blocks: session.addBlocks([userTextDraft(asString(record.content), record)], source),
      slot: 'prompt',
    };
  }
  if (record.subtype !== 'microcompact_boundary') return null;
  const ids = asStrings(asObject(record.microcompactMetadata).compactedToolIds);
  const replacements = new Map(ids.map((id) => [id, standIn(id, '[Cleared]', source, session)]));
  return { blocks: [], slot: 'trail', replacements, event: eventAt('microcompaction', source) };
}

/** A logged message shows a tool result as it was sent, which is shorter where it has been cleared. */
export function blobEntry(record: JsonObject, source: Source, session: Session): RecordContent | null {
  const replacements = new Map<string, Block>();
  for (const part of partsOf(asObject(record.message).content)) {
    if (part.type !== 'tool_result') continue;
    const id = asString(part.tool_use_id);
    const text = draftsOfPart(part, 'user', session)[0]?.text ?? '';
    // UTF-8 takes at most three bytes for one unit of a string.
    if (text.length * 3 < (session.toolResult(id)?.bytes ?? 0))
      replacements.set(id, standIn(id, text, source, session));
  }
  if (replacements.size === 0) return null;
  return { blocks: [], slot: 'trail', replacements, event: eventAt('microcompaction', source) };
}

function standIn(toolCallId: string, text: string, source: Source, session: Session): Block {
  const { label = 'tool result', toolName } = session.toolCall(toolCallId) ?? {};
  const details = { toolCallId, toolName, label: `Cleared: ${label}`, framing: CLAUDE_FRAMING.toolResult };
  const draft = { layer: 'toolResults', kind: 'toolResult', text, ...details } as const;
  return session.remember(session.builder.addBlockWithText(draft, source));
}
