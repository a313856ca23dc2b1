import type { JsonObject } from '../../basics/json';
import type { ContentContext, SentDraft, Shape } from '../../messages/shape';
import type { Source } from '../../model/block';
import type { Launch } from '../../model/trace';
import { addSideCall, type Bill } from './bills';
import type { Conversation, ReplyDetails } from './conversation';

// The rows that formats share where a trace records a growing conversation.

/** Files a block elsewhere, or cuts it into several. */
export type Refile = (draft: SentDraft) => SentDraft | SentDraft[];

/** It becomes blocks only when it is linked: its framing depends on the model in use, and a result's layer on its call. */
export interface Message {
  shape: Shape;
  body: JsonObject;
  refile?: Refile;
}

export type Content = (Message | SentDraft)[];

export function draftsOf(content: Content, context: ContentContext): SentDraft[] {
  return content.flatMap((item) => {
    if (!('shape' in item)) return item;
    const drafts = item.shape.messageDrafts(item.body, context);
    return item.refile ? drafts.flatMap(item.refile) : drafts;
  });
}

/** What it leaves out or empty stays as it was. */
export interface SettingsRow {
  type: 'settings';
  model?: string;
  workingFolder?: string;
  details?: Partial<Conversation['details']>;
}

export interface ContentRow<Type> {
  type: Type;
  content: Content;
  source: Source;
}

export type InputRow = ContentRow<'input'> & { timeMs?: number | null };
export type ReplyRow = ContentRow<'reply'> & { details?: ReplyDetails };

export type ConversationRow =
  | SettingsRow
  | InputRow
  | ReplyRow
  | ContentRow<'preamble'>
  // Its content takes the place of the whole history.
  | (ContentRow<'compaction'> & { isAutomatic?: boolean })
  | { type: 'launch'; launch: Pick<Launch, 'threadId' | 'toolCallId' | 'title'>; source: Source }
  // Without a model, it is the conversation's own.
  | { type: 'side-call'; title: string; model?: string; bill: Bill; timeMs: number | null; source: Source };

export function linkRow(conversation: Conversation, row: ConversationRow): void {
  const { builder } = conversation;
  const drafts = 'content' in row ? draftsOf(row.content, conversation) : [];
  switch (row.type) {
    case 'settings':
      conversation.model = row.model || conversation.model;
      conversation.workingFolder = row.workingFolder || conversation.workingFolder;
      return void Object.assign(conversation.details, row.details);
    case 'preamble':
      return conversation.setPreamble(drafts, row.source);
    case 'input':
      return void conversation.add(drafts, row.source, row.timeMs);
    case 'reply':
      return void conversation.reply(drafts, row.source, row.details);
    case 'compaction':
      return conversation.compact(conversation.blocksFrom(drafts, row.source), row.source, row.isAutomatic);
    case 'launch':
      return builder.addLaunch(row.source, { ...row.launch, parentId: conversation.thread.id });
    case 'side-call':
      return addSideCall(builder, { ...row, model: row.model ?? conversation.model }, row.bill);
  }
}
