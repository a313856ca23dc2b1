import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import type { Folder, Format, Reader, TraceRecord } from '../../reader/format';
import {
  asObject,
  asObjects,
  asString,
  asStrings,
  asTimeMs,
  isObject,
  type JsonObject,
} from '../../../basics/json';
import { itemsAt } from '../../reader/parts';
import { bySession } from '../../reader/sessions';
import { Chat } from './chat';

const chats: Format = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  recognises(value) {
    if (!isObject(value)) return false;
    return (
      ('sessionId' in value && 'projectHash' in value) || (value.type === 'gemini' && 'content' in value)
    );
  },
  createReader: (builder) => new GeminiReader(builder),
};

export const geminiCli = bySession(chats, () => ({
  sessionOf: (record) => ('projectHash' in record ? asString(record.sessionId) : ''),
  isReply: (record) => [record, ...asObjects(record.messages)].some(({ type }) => type === 'gemini'),
}));

/** The tool call that started a sub-agent. */
interface Launch {
  parentId: string;
  spawnedByToolCallId: string;
  title: string;
}

/** Reads a session as one document or as a log of changes, and the files of its sub-agents. */
class GeminiReader implements Reader {
  private readonly chats = new Map<string, Chat>();
  private readonly launches = new Map<string, Launch>();
  private readonly sessionIds = new Set<string>();
  private startMs = 0;

  constructor(private readonly builder: TraceBuilder) {
    this.chats.set(builder.trace.file, new Chat(new Conversation(builder)));
  }

  read(record: TraceRecord): void {
    const { source } = record;
    const value = asObject(record.value);
    const chat = this.chats.get(source.file) ?? this.addSubAgent(source.file, asString(value.sessionId));
    const { $set: header = value, $patch: patch, $rewindTo: rewindId } = value;
    if (typeof rewindId === 'string') chat.rewindTo(rewindId, source);
    else if (isObject(patch)) chat.patch(asObjects(patch.updates), asStrings(patch.removeIds), source);
    else if ('type' in value) this.write(chat, record);
    else if (header === value) for (const message of itemsAt(record, 'messages')) this.write(chat, message);
    else if (Array.isArray(asObject(header).messages))
      chat.replaceAll(asObjects(asObject(header).messages), source);
    if (!('type' in value)) this.readHeader(asObject(header), source.file === this.builder.trace.file);
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    const paths: string[] = [];
    for (const id of this.sessionIds) paths.push(...(await folder.list(id)));
    return paths.filter((path) => /\/.*\.jsonl?$/.test(path));
  }

  private readHeader(header: JsonObject, isNamedFile: boolean): void {
    if (/^[\w-]+$/.test(asString(header.sessionId))) this.sessionIds.add(asString(header.sessionId));
    if (!isNamedFile) return;
    this.startMs = asTimeMs(header.startTime) ?? this.startMs;
    if (header.kind !== 'subagent' && header.summary) this.builder.trace.title = asString(header.summary);
  }

  private write(chat: Chat, { value, source }: TraceRecord): void {
    const message = asObject(value);
    if (message.type === 'info' && asString(message.id).startsWith('import-'))
      chat.importedBeforeMs = this.startMs;
    chat.write(message, source);
    for (const { agentId, id, name, args } of asObjects(message.toolCalls)) {
      if (typeof agentId !== 'string') continue;
      const title = asString(asObject(args).agent_name ?? name);
      const launch = { parentId: chat.conversation.thread.id, spawnedByToolCallId: asString(id), title };
      this.launches.set(agentId, launch);
      const { parentId, spawnedByToolCallId: toolCallId } = launch;
      this.builder.addLaunch(source, { threadId: `agent-${agentId}`, parentId, toolCallId, title });
      // The link is written when the sub-agent has finished, long after its file was first read.
      const thread = this.builder.trace.threads.find((each) => each.id === `agent-${agentId}`);
      if (thread && thread !== chat.conversation.thread) Object.assign(thread, launch);
    }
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
