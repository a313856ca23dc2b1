import { isToolCall } from '../../../messages/drafts';
import type { SentDraft } from '../../../messages/shape';
import type { Block, Source } from '../../../model/block';
import { soldBy } from '../../../providers/sellers';
import type { Bill } from '../../reader/bills';
import type { TraceBuilder } from '../../reader/builder';
import { Conversation } from '../../reader/conversation';
import { draftsOf, type Content } from '../../reader/conversation-rows';
import { cutsOf, type Cut } from './cuts';
import { Bills, Positions, requestsByReply } from './requests';
import type { Edit, TaskMessage, ViewEntry } from './task-rows';
import { TaskWindow } from './task-window';

const INFERRED_CUT =
  'The bill falls here, as when Cline truncates. Without ui_messages.json, the messages that left the window are inferred from that fall.';

/** Makes the calls of a task from all its files. */
export class TaskCalls {
  private readonly conversation: Conversation;
  private readonly window: TaskWindow;
  private readonly requests: Map<number, ViewEntry[]>;
  private readonly bills: Bills;
  private readonly cuts: Cut[];
  /** The calls of the last reply that have no result yet. */
  private unanswered: string[] = [];

  constructor(
    private readonly builder: TraceBuilder,
    private readonly messages: TaskMessage[],
    private readonly entries: ViewEntry[],
    private edits: Edit[],
  ) {
    const positions = new Positions(messages);
    this.conversation = new Conversation(builder);
    this.window = new TaskWindow(this.conversation);
    this.requests = requestsByReply(entries, positions);
    this.bills = new Bills([...messages, ...entries.filter(({ kind }) => kind !== 'uncalled')]);
    this.cuts = cutsOf(messages, entries, positions);
  }

  addAll(): void {
    const { conversation, messages } = this;
    for (const [index, message] of messages.entries()) {
      conversation.workingFolder ||= message.workingFolder ?? '';
      conversation.model = soldBy(message.provider, message.model) || conversation.model;
      if (message.isReply) this.addReply(message, index);
      else this.addInput(message, index);
    }
    this.builder.trace.workingFolder ||= conversation.workingFolder;
    for (const request of this.requests.get(messages.length) ?? [])
      this.addUnanswered(request, messages.length);
    // Those that no request followed still give their text.
    if (messages.length === 0) this.window.edit(this.edits);
  }

  private addInput({ parts, cut, source, timeMs }: TaskMessage, index: number): void {
    const { conversation } = this;
    const blocks = parts.map((content) => {
      const drafts = draftsOf(this.tiedToCalls(content), conversation);
      return cut ? conversation.blocksFrom(drafts, source) : conversation.add(drafts, source, timeMs);
    });
    this.window.add(index, blocks, !cut);
  }

  /** A result that is only text answers the oldest open call. */
  private tiedToCalls(content: Content): Content {
    return content.map((item) =>
      'shape' in item && item.body.role === 'tool'
        ? { ...item, body: { ...item.body, tool_call_id: this.unanswered.shift() } }
        : item,
    );
  }

  private addReply(message: TaskMessage, index: number): void {
    const { conversation } = this;
    const requests = this.requests.get(index) ?? [];
    for (const given of requests.slice(0, -1)) this.addUnanswered(given, index);
    const request = requests.at(-1);
    const bill = this.prepare(request ?? message, index, message.source);
    const parts = message.parts.map((content): SentDraft[] => draftsOf(content, conversation));
    const { reply } = conversation.reply(parts.flat(), message.source, { ...bill, timeMs: request?.timeMs });
    const rest = [...reply];
    this.window.add(
      index,
      parts.map((drafts): Block[] => rest.splice(0, drafts.length)),
      true,
    );
    this.unanswered = reply.filter(isToolCall).map(({ toolCallId = '' }) => toolCallId);
  }

  private addUnanswered(request: ViewEntry, index: number): void {
    const bill = this.prepare(request, index, request.source);
    this.conversation.reply([], request.source, { ...bill, timeMs: request.timeMs });
  }

  /** Brings the window to what this request sent, and gives its bill. */
  private prepare(request: ViewEntry | TaskMessage, index: number, source: Source): Bill {
    const { conversation, window, cuts } = this;
    conversation.model = soldBy(request.provider, request.model) || conversation.model;
    const bill = this.bills.of(request, conversation.model);
    // An edit has the time of the request before the first that sent it.
    const isDue = ({ timeMs }: Edit): boolean => timeMs < Number(request.timeMs);
    window.edit(this.edits.filter(isDue));
    this.edits = this.edits.filter((edit) => !isDue(edit));
    for (let cut = cuts[0]; cut && cut.at <= index; cut = cuts[0]) window.cut(cuts.shift() ?? cut);
    if (!bill.usage) return bill;
    const { inputTokens, outputTokens } = bill.usage;
    const inferred = this.entries.length === 0 && window.cutThatFits(index, inputTokens, source);
    if (inferred) {
      window.cut(inferred);
      this.builder.addNote(source, INFERRED_CUT);
    }
    window.noteBill(inputTokens);
    this.builder.statePart({ inputTokens, outputTokens });
    return bill;
  }
}
