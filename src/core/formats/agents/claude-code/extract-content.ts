import { asCount, asObject, asObjects, asString, asStrings, type JsonObject } from '../../../basics/json';
import { draftsOfPart, referencedTools } from '../../../messages/anthropic-content';
import type { BlockDraft } from '../../../messages/block-draft';
import { partsOf } from '../../../messages/drafts';
import type { ContentContext, SentDraft } from '../../../messages/shape';
import type { Source } from '../../../model/block';
import { sameInAll } from '../../../model/tokens';
import { attachmentDrafts } from './attachments';
import { snapshotOf, toolRowOf } from './request-rows';
import type { CompactionContent, Content, Delegation, InputContent, ReplyContent, SetUp } from './rows';
import { userTextDraft } from './user-text';

// What each kind of record of the conversation's tree holds.

const SYNTHETIC_MODEL = '<synthetic>';
const NOTHING: Content = { type: 'nothing' };

export function contentOf(type: string, record: JsonObject, source: Source): Content {
  if (type === 'assistant') {
    const message = asObject(record.message);
    return message.model === SYNTHETIC_MODEL ? syntheticOf(record) : replyOf(record, message, source);
  }
  if (type === 'user') return userInputOf(record);
  if (type === 'attachment') return attachmentOf(record);
  return type === 'system' ? systemContentOf(record) : progressOf(record);
}

/** A result is tied to its call when it is linked. */
const noToolCall = (): undefined => undefined;

function contextOf(record: JsonObject, model = ''): ContentContext {
  return { model, workingFolder: asString(record.cwd), toolCall: noToolCall };
}

function inputOf(
  drafts: BlockDraft[],
  slot: InputContent['slot'],
  event?: InputContent['event'],
): InputContent {
  return { type: 'input', drafts, slot, event, loadsTools: undefined, launch: undefined, setUp: undefined };
}

function replyOf(record: JsonObject, message: JsonObject, source: Source): ReplyContent {
  const model = asString(message.model);
  const context = contextOf(record, model);
  const reply: ReplyContent = {
    type: 'reply',
    id: asString(message.id) || asString(record.uuid) || `line-${source.line}`,
    model,
    requestId: asString(record.requestId),
    requestRef: asString(record.requestRef),
    clientVersion: asString(record.version) || undefined,
    drafts: [],
    delegations: [],
    fallbacks: [],
    response: message,
  };
  for (const part of partsOf(message.content)) {
    for (const draft of draftsOfPart(part, 'assistant', context)) {
      if (holdsUnsentPlan(draft, reply.clientVersion)) draft.size = sameInAll(0);
      if (draft.toolName === 'Task' || draft.toolName === 'Agent') reply.delegations.push(delegationOf(part));
      reply.drafts.push(draft);
    }
    if (part.type === 'fallback') reply.fallbacks.push(part);
  }
  return reply;
}

/** From about 2.0.51, Claude Code copies the plan's file into the recorded call, and sends the call without it. */
function holdsUnsentPlan({ toolName }: BlockDraft, version = ''): boolean {
  return toolName === 'ExitPlanMode' && version.localeCompare('2.0.51', 'en', { numeric: true }) >= 0;
}

function delegationOf(part: JsonObject): Delegation {
  const { subagent_type: agentType, description, prompt } = asObject(part.input);
  const title = [agentType, description].map(asString).filter(Boolean).join(': ');
  return { toolCallId: asString(part.id), title, prompt: asString(prompt) };
}

/** A reply that Claude Code wrote itself is no call, but is sent on unless it reports an error. */
function syntheticOf(record: JsonObject): Content {
  if (record.isApiErrorMessage === true) return NOTHING;
  const parts = partsOf(asObject(record.message).content);
  return inputOf(
    parts.flatMap((part) => draftsOfPart(part, 'assistant', contextOf(record))),
    'prompt',
  );
}

function userInputOf(record: JsonObject): InputContent {
  const parts = partsOf(asObject(record.message).content);
  const drafts: SentDraft[] = [];
  let result: JsonObject | undefined;
  let loadsTools = false;
  for (const part of parts) {
    if (part.type === 'text') {
      drafts.push(userTextDraft(asString(part.text), record));
      continue;
    }
    if (part.type === 'tool_result') result ??= part;
    for (const draft of draftsOfPart(part, 'user', contextOf(record))) {
      drafts.push(draft);
      if (draft.loadsTools?.length) loadsTools = true;
    }
  }
  if (!result && record.isCompactSummary === true) return inputOf(drafts, 'lead');
  if (!result) return inputOf(drafts, 'prompt', record.isMeta === true ? undefined : 'prompt');
  const input = inputOf(drafts, 'result', loadsTools ? 'tool-loaded' : undefined);
  if (loadsTools) input.loadsTools = parts.flatMap(referencedTools);
  const agentId = asString(asObject(record.toolUseResult).agentId);
  if (agentId || result.is_error !== true)
    input.launch = { toolCallId: asString(result.tool_use_id), agentId };
  return input;
}

function attachmentOf(record: JsonObject): Content {
  const drafts = attachmentDrafts(record, contextOf(record));
  const isPrompt = drafts.some(({ kind }) => kind === 'prompt');
  const input = inputOf(drafts, isPrompt ? 'prompt' : record.renderedRole === 'system' ? 'trail' : 'lead');
  input.setUp = setUpOf(asObject(record.attachment));
  return drafts.length > 0 || input.setUp ? input : NOTHING;
}

function setUpOf(attachment: JsonObject): SetUp | undefined {
  switch (attachment.type) {
    case 'prompt_snapshot':
      return { type: 'snapshot', snapshot: snapshotOf(attachment) };
    case 'deferred_tools_record':
      return { type: 'deferredTools', tools: asObjects(attachment.entries).map(toolRowOf) };
    case 'model':
      return { type: 'model', modelId: asString(asObject(attachment.identity).modelId) };
    default:
      return undefined;
  }
}

function systemContentOf(record: JsonObject): Content {
  switch (record.subtype) {
    case 'local_command':
      return inputOf([userTextDraft(asString(record.content), record)], 'prompt');
    case 'microcompact_boundary':
      return {
        type: 'clearing',
        toolCallIds: asStrings(asObject(record.microcompactMetadata).compactedToolIds),
      };
    case 'compact_boundary':
      return compactionOf(asObject(record.compactMetadata));
    default:
      return NOTHING;
  }
}

function compactionOf(metadata: JsonObject): CompactionContent {
  const list = asObject(metadata.preservedMessages);
  const { anchorUuid, headUuid, tailUuid } = asObject(metadata.preservedSegment);
  return {
    type: 'compaction',
    isAutomatic: metadata.trigger === 'auto',
    tokensAfter: asCount(metadata.postTokens) || null,
    loadsTools: asStrings(metadata.preCompactDiscoveredTools),
    preserved: list.anchorUuid
      ? { anchorUuid: asString(list.anchorUuid), uuids: asStrings(list.uuids) }
      : { anchorUuid: asString(anchorUuid), headUuid: asString(headUuid), tailUuid: asString(tailUuid) },
  };
}

/** An interrupted sub-agent returns no id, and only its progress shows that it ran. */
function progressOf(record: JsonObject): Content {
  const { type, agentId } = asObject(record.data);
  if (type !== 'agent_progress' || !agentId) return NOTHING;
  return { type: 'launch', toolCallId: asString(record.parentToolUseID), agentId: asString(agentId) };
}

/** A logged message shows its tool results as they were sent. */
export function sentResultsOf(record: JsonObject): { toolCallId: string; text: string }[] {
  return partsOf(asObject(record.message).content)
    .filter(({ type }) => type === 'tool_result')
    .map((part) => ({
      toolCallId: asString(part.tool_use_id),
      text: draftsOfPart(part, 'user', contextOf(record))[0]?.text ?? '',
    }));
}
