import type { Block, Source } from '../../model/block';
import { extend } from '../../model/chain';
import type { Call } from '../../model/trace';
import { billedModel } from '../../providers/sellers';
import type { Conversation, ReplyDetails } from '../reader/conversation';
import { asObject, asObjects, asString, asTimeMs, type JsonObject } from '../../basics/json';
import { openAiChat, shapeOfResponse } from '../../messages';
import { rendererOf } from '../../messages/rendering';
import type { ResponseParts, SentDraft } from '../../messages/shape';
import { replyIn } from '../../messages/frameworks/bodies';
import { frameworkShape } from '../../messages/frameworks/shape';

/** A growing conversation that is told message by message. Each reply is a call. */
export class MessageList {
  private toolNames: string[] = [];
  private hasSystem = false;
  /** Until the first other message, system messages belong to the preamble. */
  private isOpening = true;
  /** The call whose reply came last, with nothing after it. */
  private answering: Call | undefined;

  constructor(readonly conversation: Conversation) {}

  get isAnswered(): boolean {
    return this.answering !== undefined;
  }

  /** They come ahead of the messages. Their text is kept, since reading it back would take the whole run. */
  addTools(tools: JsonObject[], source: Source): void {
    const drafts = tools.flatMap((tool) => frameworkShape.toolDrafts(tool, this.conversation));
    this.toolNames = drafts.flatMap(({ toolName }) => toolName ?? []);
    this.addToPreamble(drafts, source);
  }

  /** A message of any role, or a whole response. */
  add(message: JsonObject, source: Source): void {
    const isResponse = Array.isArray(message.output) && message.object === 'response';
    if (!isResponse && frameworkShape.roleOf(message) !== 'assistant')
      return void this.addInput(message, source);
    // The Responses API gives one reply as several items.
    const isItem = !isResponse && (message.role === undefined || message.type === 'message');
    const response = responseOn(message);
    if (isItem && this.answering && !response.usage && !message.kwargs)
      return this.continueReply([message], source);
    this.addReply(isResponse ? asObjects(message.output) : [message], source, response);
  }

  /** What the model was given. `adjust` may file its blocks elsewhere. */
  addInput(message: JsonObject, source: Source, adjust = (draft: SentDraft): SentDraft => draft): Block[] {
    const drafts = this.draftsOf([message]).map(adjust);
    this.answering = undefined;
    if (this.isOpening && frameworkShape.roleOf(message) === 'system') {
      this.hasSystem = true;
      this.addToPreamble(drafts, source);
      return [];
    }
    this.closePreamble(source);
    return this.conversation.add(
      drafts,
      source,
      asTimeMs(message.timestamp ?? asObject(message.extra).timestamp),
    );
  }

  addReply(messages: JsonObject[], source: Source, details: ReplyDetails & { model?: string } = {}): Call {
    this.conversation.model = billedModel(this.conversation.model, details.model ?? '');
    this.closePreamble(source);
    return (this.answering = this.conversation.reply(this.draftsOf(messages), source, details));
  }

  continueReply(messages: JsonObject[], source: Source): void {
    if (this.answering) this.conversation.continueReply(this.answering, this.draftsOf(messages), source);
  }

  private draftsOf(messages: JsonObject[]): SentDraft[] {
    return messages.flatMap((message) => frameworkShape.messageDrafts(message, this.conversation));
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

/** People keep the provider's response on a reply in several ways, or append the response itself. */
function responseOn(message: JsonObject): ResponseParts {
  const response = asObject(asObject(message.extra).response ?? (message.usage ? message : undefined));
  if (response.usage) return shapeOfResponse(response, openAiChat).response(response);
  const reply = replyIn({ generations: [{ message }] });
  return { ...reply, model: reply.model || asString(message.model) };
}

/** For agents that send a command's output under the user's name. */
export function asToolOutput(isError = false): (draft: SentDraft) => SentDraft {
  return (draft) =>
    draft.kind === 'prompt' || draft.kind === 'toolResult'
      ? {
          ...draft,
          kind: 'toolResult',
          layer: draft.kind === 'prompt' || isError ? 'toolResults' : draft.layer,
          isError,
        }
      : draft;
}
