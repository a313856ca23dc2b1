import type { Source } from '../../model/block';
import { extend } from '../../model/chain';
import type { Call } from '../../model/trace';
import { billedModel } from '../../providers/sellers';
import type { TraceBuilder } from '../reader/builder';
import { Conversation } from '../reader/conversation';
import { draftsOf } from '../reader/conversation-rows';
import type { Linker } from '../reader/format';
import type { JsonObject } from '../../basics/json';
import { openAiChat } from '../../messages';
import { rendererOf } from '../../messages/rendering';
import type { ResponseParts, SentDraft } from '../../messages/shape';
import { frameworkShape } from '../../messages/frameworks/shape';
import type { ListedInput, ListedReply, ListRow } from './list-rows';

export function linkMessageList(builder: TraceBuilder): MessageList {
  return new MessageList(new Conversation(builder));
}

/** Links a growing conversation that is told message by message. Each reply is a call. */
export class MessageList implements Linker<ListRow> {
  private toolNames: string[] = [];
  private hasSystem = false;
  /** Until the first other message, system messages belong to the preamble. */
  private isOpening = true;
  /** The call whose reply came last, with nothing after it. */
  private answering: Call | undefined;

  constructor(readonly conversation: Conversation) {}

  link(row: ListRow): void {
    if (row.type === 'model') this.conversation.model = row.model || this.conversation.model;
    else if (row.type === 'tools') this.addTools(row.tools, row.source);
    else if (row.type === 'input') this.addInput(row);
    else if (row.type === 'reply') this.addReply(row);
    else this.addStoredResponse(row.response, row.source);
  }

  /** They come ahead of the messages. Their text is kept, since reading it back would take the whole run. */
  private addTools(tools: JsonObject[], source: Source): void {
    const drafts = tools.flatMap((tool) => frameworkShape.toolDrafts(tool, this.conversation));
    this.toolNames = drafts.flatMap(({ toolName }) => toolName ?? []);
    this.addToPreamble(drafts, source);
  }

  private addInput({ message, refile, source, timeMs }: ListedInput): void {
    const drafts = draftsOf([{ shape: frameworkShape, body: message, refile }], this.conversation);
    this.answering = undefined;
    if (this.isOpening && frameworkShape.roleOf(message) === 'system') {
      this.hasSystem = true;
      return this.addToPreamble(drafts, source);
    }
    this.closePreamble(source);
    this.conversation.add(drafts, source, timeMs);
  }

  private addReply({ messages, details, source, mayContinue }: ListedReply): void {
    const { conversation, answering } = this;
    const drafts = (): SentDraft[] =>
      messages.flatMap((message) => frameworkShape.messageDrafts(message, conversation));
    if (mayContinue && answering) return conversation.continueReply(answering, drafts(), source);
    conversation.model = billedModel(conversation.model, details.model ?? '');
    this.closePreamble(source);
    this.answering = conversation.reply(drafts(), source, details);
  }

  /** A response that is stored beside the messages answers all of them. Usage by itself is that of the last call. */
  private addStoredResponse(response: ResponseParts, source: Source): void {
    const { messages, usage } = response;
    const last = this.conversation.thread.calls.at(-1);
    if (!last || messages.length > 0 || (usage && !this.answering))
      this.addReply({ type: 'reply', messages, details: response, source });
    else if (usage) this.conversation.bill(last, response);
  }

  private closePreamble(source: Source): void {
    if (!this.isOpening) return;
    this.isOpening = false;
    const { toolNames, hasSystem } = this;
    const outline = { ...openAiChat.request({}).options, toolNames, hasSystem };
    const { opening, closing } = rendererOf(frameworkShape.id, this.conversation.model).surroundings(outline);
    this.addToPreamble([...opening, ...closing], source);
  }

  private addToPreamble(drafts: SentDraft[], source: Source): void {
    const { conversation } = this;
    const blocks = conversation.blocksFrom(drafts, source);
    blocks.forEach((block, index) => (block.text = drafts[index]?.text));
    conversation.preamble = extend(conversation.preamble, blocks);
  }
}
