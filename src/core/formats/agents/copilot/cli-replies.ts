import type { Source } from '../../../model/block';
import type { Chain } from '../../../model/chain';
import type { Call } from '../../../model/trace';
import { traitsOf } from '../../../providers/models';
import type { Bill } from '../../reader/bills';
import type { Conversation } from '../../reader/conversation';
import { draftsOf } from '../../reader/conversation-rows';
import type { ClosingRecords } from './cli-bills';
import type { MessageRow, UsageRow } from './cli-events';

/** The newest call, while more of its records may follow. */
interface OpenCall {
  call: Call;
  apiCallId: string;
  /** The window after its reply so far. */
  history: Chain;
  bill?: Bill;
}

/** Joins the usage record and the messages of each response of one agent, which come in either order. */
export class AgentReplies {
  private open: OpenCall | undefined;
  private readonly sizes = new WeakMap<NonNullable<Chain>, number>();

  constructor(
    readonly conversation: Conversation,
    private readonly closing: ClosingRecords,
  ) {}

  addUsage({ bill, model, windowTokens, apiCallId, source }: UsageRow): void {
    const { conversation } = this;
    if (!bill.usage) return;
    conversation.model = model || conversation.model;
    conversation.details.windowTokens = windowTokens || conversation.details.windowTokens;
    const unbilled = this.openFor(apiCallId);
    const open = unbilled && !unbilled.bill ? unbilled : this.begin(apiCallId, '', source);
    open.bill = bill;
    conversation.builder.amend(open.call, { windowTokens: conversation.details.windowTokens });
    conversation.bill(open.call, bill);
  }

  addMessage({ content, apiCallId, messageId, outputTokens, source }: MessageRow): void {
    const { conversation } = this;
    const known = this.openFor(apiCallId);
    const isSame = known && (apiCallId || known.call.reply.length === 0);
    const open = isSame ? known : this.begin(apiCallId, messageId, source);
    conversation.continueReply(open.call, draftsOf(content, conversation), source);
    open.history = conversation.history;
    if (open.bill) conversation.bill(open.call, open.bill);
    else if (outputTokens > 0)
      conversation.builder.amend(open.call, { outputTokens: (open.call.outputTokens ?? 0) + outputTokens });
  }

  /** A gateway can repeat an id, so a call also ends with the next input. */
  private openFor(apiCallId: string): OpenCall | undefined {
    const { open } = this;
    const isOther = apiCallId && open?.apiCallId && apiCallId !== open.apiCallId;
    return isOther || open?.history !== this.conversation.history ? undefined : open;
  }

  private begin(apiCallId: string, messageId: string, source: Source): OpenCall {
    const { conversation } = this;
    const call = conversation.reply([], source, { id: messageId || apiCallId });
    const visibleTokens = this.tokensOf(call.preamble, call.model) + this.tokensOf(call.history, call.model);
    this.closing.noteCall({ call, visibleTokens });
    return (this.open = { call, apiCallId, history: conversation.history });
  }

  /** Walks back only as far as a window that was measured before. */
  private tokensOf(chain: Chain, model: string): number {
    const { vocabulary } = traitsOf(model);
    let tokens = 0;
    let link = chain;
    for (; link && !this.sizes.has(link); link = link.previous) tokens += link.block.size[vocabulary];
    if (link) tokens += this.sizes.get(link) ?? 0;
    if (chain) this.sizes.set(chain, tokens);
    return tokens;
  }
}
