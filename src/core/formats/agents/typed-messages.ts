import { asCount, asObject, asObjects, asString, type JsonObject } from '../../basics/json';
import type { BlockDraft } from '../../messages/block-draft';
import { bodyOf } from '../../model/block';
import { userTextDraft } from './claude-code/user-text';
import { splitByOrigin } from './codex/user-text';

// What the hook that restates rules needs of a transcript. Unlike the readers, it sizes and prices nothing, so it is
// quick and needs no table beside it.

export interface TypedMessages {
  /** All that the person typed, in order. */
  messages: string[];
  /** What a compaction that has just happened left in the window. Empty where that is not on record yet. */
  kept: string[];
}

export const TYPED_MESSAGES: Record<string, (records: Iterable<JsonObject>) => TypedMessages> = {
  'claude-code': ofClaudeCode,
  codex: ofCodex,
};

/** An agent wraps what it sends in the person's name in a tag, and a later version may have tags that we do not know. */
const TAGGED = /^\s*<[\w-]+[\s>]/;

function typedIn(drafts: BlockDraft[]): string[] {
  return drafts
    .filter(({ kind, layer }) => kind === 'prompt' && layer === 'user')
    .map((draft) => bodyOf(draft, draft.text))
    .filter((text) => !TAGGED.test(text));
}

/** A tool's result has its text a level deeper, and so gives none. */
function textsIn(content: unknown): string[] {
  return typeof content === 'string'
    ? [content]
    : asObjects(content)
        .map(({ text }) => asString(text))
        .filter(Boolean);
}

interface ClaudeNode {
  uuid: unknown;
  /** Null for the conversation's first. */
  parentUuid: unknown;
  isReply: boolean;
  drafts: BlockDraft[];
}

function ofClaudeCode(records: Iterable<JsonObject>): TypedMessages {
  const nodes: ClaudeNode[] = [];
  for (const record of records)
    if (record.uuid && record.isSidechain !== true) nodes.push(claudeNodeOf(record));
  const found: TypedMessages = { messages: [], kept: [] };
  for (const { isReply, drafts } of lastBranchOf(nodes)) {
    if (isReply) found.kept = [];
    found.messages.push(...typedIn(drafts));
    found.kept.push(...drafts.flatMap(({ layer, text }) => (layer === 'summary' ? text : [])));
  }
  return found;
}

function claudeNodeOf(record: JsonObject): ClaudeNode {
  const { type, subtype, uuid, parentUuid, logicalParentUuid, message } = record;
  const attachment = asObject(record.attachment);
  // What is typed while a tool runs is filed as an attachment.
  const [content, holder] =
    attachment.type === 'queued_command'
      ? [attachment.prompt, attachment]
      : [type === 'user' && asObject(message).content, record];
  return {
    uuid,
    parentUuid: subtype === 'compact_boundary' ? (logicalParentUuid ?? undefined) : parentUuid,
    isReply: type === 'assistant',
    drafts: textsIn(content).map((text) => userTextDraft(text, holder)),
  };
}

/** Leaves out what the person rewound. A record whose parent is not ahead of it follows the one before it. */
function lastBranchOf(nodes: ClaudeNode[]): ClaudeNode[] {
  const firstIndexes = new Map(nodes.map(({ uuid }, index) => [uuid, index] as const).reverse());
  const branch: ClaudeNode[] = [];
  for (let index = nodes.length - 1; index >= 0;) {
    const node = nodes[index] as ClaudeNode;
    branch.push(node);
    index = node.parentUuid === null ? -1 : Math.min(index - 1, firstIndexes.get(node.parentUuid) ?? index);
  }
  return branch.reverse();
}

function ofCodex(records: Iterable<JsonObject>): TypedMessages {
  const userTextsIn = ({ role, content }: JsonObject): string[] => (role === 'user' ? textsIn(content) : []);
  const turns: string[][] = [];
  let kept: string[] = [];
  for (const record of records) {
    const payload = asObject(record.payload);
    // What stands in the person's name in a sub-agent's rollout was written by another agent.
    if (record.type === 'session_meta' && asObject(payload.source).subagent)
      return { messages: [], kept: [] };
    if (payload.type === 'thread_rolled_back')
      turns.length = Math.max(0, turns.length - asCount(payload.num_turns));
    if (record.type === 'compacted')
      kept = [asString(payload.message), ...asObjects(payload.replacement_history).flatMap(userTextsIn)];
    const texts = record.type === 'response_item' ? userTextsIn(payload) : [];
    const typed = typedIn(texts.flatMap((text) => splitByOrigin({ layer: 'user', kind: 'prompt', text })));
    if (typed.length > 0) turns.push(typed);
  }
  return { messages: turns.flat(), kept };
}
