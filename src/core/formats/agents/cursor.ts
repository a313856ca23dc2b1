import { asKeyword, asObject, asString, isObject, type JsonObject } from '../../basics/json';
import { anthropic } from '../../messages';
import { partsOf } from '../../messages/drafts';
import { splitTagged, type Origin } from '../../messages/injected-text';
import type { SentDraft } from '../../messages/shape';
import type { TraceBuilder } from '../reader/builder';
import { linkRow, type InputRow, type ReplyRow } from '../reader/conversation-rows';
import { FileThreads } from '../reader/file-threads';
import { defineFormat, type Linker, type TraceRecord } from '../reader/format';

// Cursor is closed. This follows its transcripts as the authors of other readers describe them, as of 2027-01-04.

const ADDED: Origin = { layer: 'system', kind: 'text', label: 'Context added by Cursor' };
const ATTACHED: Origin = { layer: 'retrieved', kind: 'text', label: 'Attachments' };
const TAGS: Record<string, Origin> = {
  user_query: { layer: 'user', kind: 'prompt' },
  attached_files: ATTACHED,
  code_selection: ATTACHED,
  user_info: ADDED,
  rules: { layer: 'memory', kind: 'text', label: 'Rules' },
};
const WHAT_IT_LACKS =
  "Cursor's transcript has no usage, model, system prompt or tool results. Every size is an estimate of the conversation alone, and the true window is larger.";

type Row = InputRow | ReplyRow;

export const cursor = defineFormat({
  id: 'cursor',
  name: 'Cursor',
  recognises: (value) =>
    isObject(value) &&
    /^(?:user|assistant)$/.test(asKeyword(value.role)) &&
    !value.type &&
    Array.isArray(asObject(value.message).content) &&
    !('role' in asObject(value.message)),
  isMainFile: (name, folderName) => name === `${folderName}.jsonl` && /^[\da-f-]{36}$/.test(folderName),
  extract,
  createLinker,
});

function extract({ value, source }: TraceRecord): Row[] {
  const { role: given, message } = asObject(value);
  const role = asKeyword(given);
  if (!role) return [];
  const content = partsOf(asObject(message).content).map((part, index): JsonObject =>
    // A call has no id, and this word stands where Cursor withholds the model's thinking.
    part.type === 'tool_use'
      ? { id: `call-${source.byteOffset}-${index}`, ...part }
      : { ...part, text: asString(part.text).replace(/\[REDACTED\]$/, '') },
  );
  const body = { role, content: content.filter((part) => part.type !== 'text' || part.text) };
  const refile = (draft: SentDraft): SentDraft[] =>
    (draft.kind === 'prompt' && splitTagged(draft, TAGS, ADDED)) || [draft];
  return [
    { type: role === 'assistant' ? 'reply' : 'input', content: [{ shape: anthropic, body, refile }], source },
  ];
}

function createLinker(builder: TraceBuilder): Linker<Row> {
  const threads = new FileThreads(builder);
  return {
    link(row) {
      if (builder.trace.blocks.length === 0) builder.addNote(row.source, WHAT_IT_LACKS);
      linkRow(threads.of(row.source.file), row);
    },
    sideFiles: async (folder) => (await folder.list('subagents')).filter((path) => path.endsWith('.jsonl')),
  };
}
