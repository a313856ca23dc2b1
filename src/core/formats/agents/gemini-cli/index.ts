import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import type { Source } from '../../../model/block';
import { defineFormat, type Folder, type Linker, type TraceRecord } from '../../reader/format';
import { asObject, asObjects, asString, asStrings, asTimeMs, isObject } from '../../../basics/json';
import { itemsAt } from '../../reader/parts';
import { bySession } from '../../reader/sessions';
import { Chat } from './chat';
import { writtenMessageOf, type WrittenMessage } from './parts';

const chats = defineFormat({
  id: 'gemini-cli',
  name: 'Gemini CLI',
  recognises(value) {
    if (!isObject(value)) return false;
    return (
      ('sessionId' in value && 'projectHash' in value) || (value.type === 'gemini' && 'content' in value)
    );
  },
  extract,
  createLinker: (builder) => new GeminiLinker(builder),
});

export const geminiCli = bySession(chats, () => ({
  sessionOf: (record) => ('projectHash' in record ? asString(record.sessionId) : ''),
  isReply: (record) => [record, ...asObjects(record.messages)].some(({ type }) => type === 'gemini'),
}));

type Row = { source: Source } & (
  | { type: 'header'; sessionId: string; startMs: number | null; title: string }
  | { type: 'message'; message: WrittenMessage }
  | { type: 'history'; messages: WrittenMessage[] }
  | { type: 'patch'; updates: WrittenMessage[]; removedIds: string[] }
  | { type: 'rewind'; id: string }
  // Messages from before the session's start follow, which were billed in another.
  | { type: 'import' }
  | { type: 'launch'; agentId: string; toolCallId: string; title: string }
);

/** A session is one document, or a log of changes to one. */
function extract(record: TraceRecord): Row[] {
  const { source } = record;
  const value = asObject(record.value);
  const { $set: set, $patch: patch, $rewindTo: id } = value;
  if (typeof id === 'string') return [{ type: 'rewind', id, source }];
  if (isObject(patch))
    return [
      {
        type: 'patch',
        updates: asObjects(patch.updates).map(writtenMessageOf),
        removedIds: asStrings(patch.removeIds),
        source,
      },
    ];
  if ('type' in value) return messageRows(record);
  const { sessionId, startTime, kind, summary, messages } = asObject(set ?? value);
  const title = kind === 'subagent' ? '' : asString(summary);
  const header: Row = {
    type: 'header',
    sessionId: asString(sessionId),
    startMs: asTimeMs(startTime),
    title,
    source,
  };
  if (!set) return [header, ...itemsAt(record, 'messages').flatMap(messageRows)];
  return Array.isArray(messages)
    ? [header, { type: 'history', messages: asObjects(messages).map(writtenMessageOf), source }]
    : [header];
}

function messageRows({ value, source }: TraceRecord): Row[] {
  const message = asObject(value);
  if (message.type === 'info' && asString(message.id).startsWith('import-'))
    return [{ type: 'import', source }];
  const launches = asObjects(message.toolCalls).flatMap(({ agentId, id, name, args }): Row[] => {
    const title = asString(asObject(args).agent_name ?? name);
    return typeof agentId === 'string'
      ? [{ type: 'launch', agentId, toolCallId: asString(id), title, source }]
      : [];
  });
  return [{ type: 'message', message: writtenMessageOf(message), source }, ...launches];
}

/** Sends each row to the chat of its file, and finds the files of sub-agents. */
class GeminiLinker implements Linker<Row> {
  private readonly chats = new Map<string, Chat>();
  private readonly launches = new Map<
    string,
    { parentId: string; spawnedByToolCallId: string; title: string }
  >();
  private readonly sessionIds = new Set<string>();
  private startMs = 0;

  constructor(private readonly builder: TraceBuilder) {
    this.chats.set(builder.trace.file, new Chat(new Conversation(builder)));
  }

  link(row: Row): void {
    const { source } = row;
    const chat =
      this.chats.get(source.file) ??
      this.addSubAgent(source.file, row.type === 'header' ? row.sessionId : '');
    if (row.type === 'message') chat.write(row.message, source);
    else if (row.type === 'history') chat.replaceAll(row.messages, source);
    else if (row.type === 'patch') chat.patch(row.updates, row.removedIds, source);
    else if (row.type === 'rewind') chat.rewindTo(row.id, source);
    else if (row.type === 'import') chat.importedBeforeMs = this.startMs;
    else if (row.type === 'launch') this.noteLaunch(row, chat.conversation);
    else this.noteHeader(row);
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    const paths: string[] = [];
    for (const id of this.sessionIds) paths.push(...(await folder.list(id)));
    return paths.filter((path) => /\/.*\.jsonl?$/.test(path));
  }

  private noteHeader({ sessionId, startMs, title, source }: Row & { type: 'header' }): void {
    const { trace } = this.builder;
    if (/^[\w-]+$/.test(sessionId)) this.sessionIds.add(sessionId);
    if (source.file !== trace.file) return;
    this.startMs = startMs ?? this.startMs;
    trace.title = title || trace.title;
  }

  private noteLaunch(
    { agentId, toolCallId, title, source }: Row & { type: 'launch' },
    parent: Conversation,
  ): void {
    const parentId = parent.thread.id;
    const launch = { parentId, spawnedByToolCallId: toolCallId, title };
    this.launches.set(agentId, launch);
    this.builder.addLaunch(source, { threadId: `agent-${agentId}`, parentId, toolCallId, title });
    // The link is written when the sub-agent has finished, long after its file was first read.
    const thread = this.builder.trace.threads.find((each) => each.id === `agent-${agentId}`);
    if (thread && thread !== parent.thread) Object.assign(thread, launch);
  }

  private addSubAgent(file: string, id: string): Chat {
    const thread = {
      id: `agent-${id}`,
      parentId: MAIN_THREAD.id,
      title: 'Sub-agent',
      ...this.launches.get(id),
    };
    const chat = new Chat(new Conversation(this.builder, thread));
    this.chats.set(file, chat);
    return chat;
  }
}
