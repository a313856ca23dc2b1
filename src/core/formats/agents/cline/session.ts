import { asAmount, asCount, asObject, asString, asTimeMs, type JsonObject } from '../../../basics/json';
import { remember } from '../../../basics/remember';
import { textDraft } from '../../../messages/drafts';
import { SUMMARY_LABEL } from '../../../messages/injected-text';
import type { SentDraft } from '../../../messages/shape';
import { usageOf } from '../../../messages/usage';
import type { Source } from '../../../model/block';
import { soldBy } from '../../../providers/sellers';
import type { TraceBuilder } from '../../reader/builder';
import type { Conversation } from '../../reader/conversation';
import { draftsOf, linkRow, type Content, type ConversationRow } from '../../reader/conversation-rows';
import { FileThreads } from '../../reader/file-threads';
import { defineFormat, type Folder, type Linker, type TraceRecord } from '../../reader/format';
import { itemsAt } from '../../reader/parts';
import type { Rows } from '../../reader/run-facts';
import { contentOfParts, isReply } from './content';

// From @cline/core 0.2.3, which runs Cline's CLI and, from version 4, its extension.

const MESSAGES_SUFFIX = '.messages.json';
/** It cuts the middle out of a longer result before it sends it. */
const MOST_RESULT_CHARS = 8000;

type Row =
  | { type: 'file' | 'message'; rows: ConversationRow[]; source: Source }
  // Only the latest is kept. Its messages take the place of the history's first `count`.
  | { type: 'compaction'; count: number; messages: { content: Content; source: Source }[]; source: Source };

export const clineSession = defineFormat({
  id: 'cline-session',
  name: 'Cline',
  recognises(value) {
    const { messages, sessionId, updated_at, agent } = asObject(value);
    return (
      Array.isArray(messages) && [sessionId, updated_at, agent].every((field) => typeof field === 'string')
    );
  },
  isMainFile: (name, folderName) => name === folderName + MESSAGES_SUFFIX,
  extract,
  createLinker: (builder) => new SessionLinker(builder),
});

function* extract(record: TraceRecord): Rows<Row> {
  const { source } = record;
  const file = asObject(record.value);
  const messages = (file.role ? [record] : itemsAt(record, 'messages')).filter(
    ({ value }) => asObject(asObject(value).metadata).displayOnly !== true,
  );
  if ('source_message_count' in file) {
    const kept = messages.map((item) => ({ content: contentOf(asObject(item.value)), source: item.source }));
    return yield { type: 'compaction', count: asCount(file.source_message_count), messages: kept, source };
  }
  // The manifest beside the messages has the title and the folder.
  const title = asString(asObject(file.metadata).title);
  if (file.session_id && title) yield { fact: 'title', title };
  const rows: ConversationRow[] = [{ type: 'settings', workingFolder: asString(file.cwd) }];
  if (file.system_prompt)
    rows.push({ type: 'preamble', content: [textDraft(asString(file.system_prompt), 'system')], source });
  yield { type: 'file', rows, source };
  for (const item of messages)
    yield { type: 'message', rows: messageRows(asObject(item.value), item.source), source };
}

function contentOf(message: JsonObject): Content {
  return contentOfParts(message, 'call')
    .flat()
    .map((item) =>
      'shape' in item
        ? { ...item, refile: (draft) => [item.refile?.(draft) ?? draft].flat().map(asSent) }
        : item,
    );
}

function asSent(draft: SentDraft): SentDraft {
  const { kind, text } = draft;
  if (kind === 'prompt' && text.startsWith('Context summary:'))
    return { ...draft, layer: 'summary', kind: 'text', label: SUMMARY_LABEL };
  if (kind !== 'toolResult' || text.length <= MOST_RESULT_CHARS) return draft;
  return { ...draft, rendered: text.slice(0, MOST_RESULT_CHARS / 2) + text.slice(-MOST_RESULT_CHARS / 2) };
}

function messageRows(message: JsonObject, source: Source): ConversationRow[] {
  const content = contentOf(message);
  if (!isReply(message)) return [{ type: 'input', content, timeMs: asTimeMs(message.ts), source }];
  const { id, provider } = asObject(message.modelInfo);
  const {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens: cacheRead,
    cacheWriteTokens: cacheWrite,
    cost,
  } = asObject(message.metrics);
  const details = {
    ...usageOf({ input, output, cacheRead, cacheWrite }),
    statedUsd: asAmount(cost),
    id: asString(message.id),
  };
  return [
    { type: 'settings', model: soldBy(asString(provider), asString(id)) },
    { type: 'reply', content, details, source },
  ];
}

/** The first file is the main agent's, and each other file of messages a sub-agent's. */
class SessionLinker implements Linker<Row> {
  private readonly byFile = new Map<string, Row[]>();

  constructor(private readonly builder: TraceBuilder) {}

  link(row: Row): void {
    remember(this.byFile, row.source.file, () => []).push(row);
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    const stem = folder.fileName.replace(MESSAGES_SUFFIX, '');
    const names = await folder.list('.');
    if (!names.includes(`${stem}.json`)) return [];
    return names.filter(
      (name) =>
        name.endsWith(MESSAGES_SUFFIX) || name === `${stem}.json` || name === `${stem}.compaction.json`,
    );
  }

  finish(): void {
    const [main = [], ...others] = this.byFile.values();
    this.byFile.clear();
    const hasMessages = (rows: Row[]): boolean => rows.some(({ type }) => type === 'message');
    const threads = new FileThreads(this.builder);
    const beside = others.filter((rows) => !hasMessages(rows)).flat();
    this.addThread([...beside, ...main], threads.of(''));
    for (const rows of others.filter(hasMessages))
      this.addThread(rows, threads.of(rows[0]?.source.file ?? ''));
  }

  private addThread(rows: Row[], conversation: Conversation): void {
    const compaction = rows.find((row) => row.type === 'compaction');
    let count = 0;
    for (const row of rows) {
      if (row.type === 'compaction') continue;
      for (const own of row.rows) linkRow(conversation, own);
      if (row.type !== 'message' || ++count !== compaction?.count) continue;
      const blocks = compaction.messages.flatMap(({ content, source }) =>
        conversation.blocksFrom(draftsOf(content, conversation), source),
      );
      conversation.compact(blocks, compaction.source);
    }
  }
}
