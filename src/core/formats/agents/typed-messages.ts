import { bodyOf } from '../../model/block';
import type { BlockDraft } from '../../messages/block-draft';
import type { JsonObject } from '../../basics/json';
import type { TraceRecord } from '../reader/format';
import { extractRows as claudeRows } from './claude-code/extract';
import type { NodeRow } from './claude-code/rows';
import { extractRows as codexRows } from './codex/extract';
import { itemDrafts } from './codex/items';

// What the hook that restates rules needs of a transcript. It sizes nothing, and so is quick.

export interface TypedMessages {
  /** All that the person typed, in order. */
  messages: string[];
  /** What a compaction that has just happened left in the window. Empty where that is not on record yet. */
  kept: string[];
}

export const TYPED_MESSAGES: Record<string, (records: Iterable<TraceRecord>) => TypedMessages> = {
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

function ofClaudeCode(records: Iterable<TraceRecord>): TypedMessages {
  const nodes: NodeRow[] = [];
  for (const record of records)
    for (const row of claudeRows(record)) if (row.type === 'node' && !row.isSidechain) nodes.push(row);
  const found: TypedMessages = { messages: [], kept: [] };
  for (const { content } of lastBranchOf(nodes)) {
    if (content.type === 'reply') found.kept = [];
    if (content.type !== 'input') continue;
    found.messages.push(...typedIn(content.drafts));
    found.kept.push(...content.drafts.flatMap(({ layer, text }) => (layer === 'summary' ? text : [])));
  }
  return found;
}

/** Leaves out what the person rewound. A record whose parent is not in the file follows the one before it. */
function lastBranchOf(nodes: NodeRow[]): NodeRow[] {
  const indexes = new Map(nodes.map(({ uuid }, index): [string | null, number] => [uuid, index]).reverse());
  const branch: NodeRow[] = [];
  for (let index = nodes.length - 1; index >= 0;) {
    const node = nodes[index] as NodeRow;
    branch.push(node);
    if (node.parentUuid === null) break;
    index = Math.min(index - 1, indexes.get(node.parentUuid || null) ?? index);
  }
  return branch.reverse();
}

function ofCodex(records: Iterable<TraceRecord>): TypedMessages {
  const userDrafts = (item: JsonObject): BlockDraft[] =>
    item.role === 'user' ? itemDrafts(item, { toolCall: () => undefined }) : [];
  const turns: string[][] = [];
  let kept: string[] = [];
  for (const record of records)
    for (const { content } of codexRows(record)) {
      // What stands in the person's name in a sub-agent's rollout was written by another agent.
      if (content.type === 'header' && content.agentName) return { messages: [], kept: [] };
      if (content.type === 'rollBack') turns.length = Math.max(0, turns.length - content.turnCount);
      if (content.type === 'compaction')
        kept = [content.summary, ...content.items.flatMap(userDrafts).map(({ text }) => text)];
      const typed = content.type === 'item' ? typedIn(userDrafts(content.item)) : [];
      if (typed.length > 0) turns.push(typed);
    }
  return { messages: turns.flat(), kept };
}
