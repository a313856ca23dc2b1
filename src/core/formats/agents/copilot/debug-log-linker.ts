import { fileNameOf } from '../../../basics/file-name';
import { groupBy } from '../../../basics/group';
import type { JsonObject } from '../../../basics/json';
import { remember } from '../../../basics/remember';
import { isToolCall } from '../../../messages/drafts';
import { frameworkShape } from '../../../messages/frameworks/shape';
import type { ResponseBill, Shape } from '../../../messages/shape';
import type { Block, Source } from '../../../model/block';
import type { Call, Thread } from '../../../model/trace';
import { Exchanges } from '../../logs/exchanges';
import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import type { Folder, Linker } from '../../reader/format';
import { splitUserMessage } from './user-message';

interface Request {
  type: 'request';
  bill: ResponseBill;
  model: string;
  /** Empty unless it is a side call. */
  purpose: string;
  hasFailed: boolean;
  messages: () => JsonObject[];
  /** Of its system prompt and its tools. */
  files: string[];
  timeMs: number | null;
  source: Source;
}

type Input = { type: 'input'; message: JsonObject; source: Source };
type Reply = { type: 'reply'; messages: JsonObject[]; source: Source };
type Preamble = { type: 'preamble'; system: JsonObject[]; tools: JsonObject[]; source: Source };
export type Row = Request | Input | Reply | Preamble;

const shape: Shape = {
  ...frameworkShape,
  messageDrafts: (message, context) =>
    frameworkShape.messageDrafts(message, context).flatMap(splitUserMessage),
};

/** A reply and the files that a request names are written after it, so the calls are made at the end. */
export class DebugLogLinker implements Linker<Row> {
  /** Without the requests' messages, which are read again in their turn: each may repeat the whole history. */
  private readonly rows: Row[] = [];
  private readonly preambles = new Map<string, Preamble>();
  private readonly exchanges: Exchanges;

  constructor(private readonly builder: TraceBuilder) {
    this.exchanges = new Exchanges(builder);
  }

  link(row: Row): void {
    if (row.type === 'preamble') this.preambles.set(fileNameOf(row.source.file), row);
    else this.rows.push(row.type === 'request' ? { ...row, messages: () => [] } : row);
  }

  async sideFiles(folder: Folder): Promise<string[]> {
    const named = new Set(this.rows.flatMap((row) => (row.type === 'request' ? row.files : [])));
    return (await folder.list('.')).filter(
      (name) => named.has(name) || (folder.fileName === 'main.jsonl' && name.endsWith('.jsonl')),
    );
  }

  async finish(reread: (source: Source) => Promise<Row[]>): Promise<void> {
    const all = this.rows.splice(0);
    if (!all.some(({ type }) => type === 'request')) this.addLoneBlocks([...all, ...this.preambles.values()]);
    for (const [file, rows] of groupBy(all, ({ source }) => source.file)) {
      const threads = new Map<string, Thread>();
      let inputs: Input[] = [];
      for (const [index, row] of rows.entries()) {
        if (row.type === 'input') inputs.push(row);
        if (row.type !== 'request') continue;
        const [request] = await reread(row.source);
        if (request?.type !== 'request') continue;
        if (row.hasFailed && !row.bill.usage) {
          this.builder.addNote(row.source, 'This request failed, and is not counted as a call.');
          continue;
        }
        const next = rows[index + 1];
        const thread = remember(threads, row.purpose, () => this.addThread(file, row.purpose));
        this.addCall(request, row.purpose ? [] : inputs, next?.type === 'reply' ? next : undefined, thread);
        if (!row.purpose) inputs = [];
      }
    }
  }

  private addThread(file: string, purpose: string): Thread {
    const { builder } = this;
    const title = purpose || fileNameOf(file).replace(/-[^-]*(?:(?:-[\da-f]+){4})?\.jsonl$/, '');
    const isMain = builder.trace.threads.length === 0;
    return builder.addThread(isMain ? MAIN_THREAD : { id: title, parentId: MAIN_THREAD.id, title });
  }

  /** Where the request's own messages are missing or only the newest, the entries since the last call stand in for them. */
  private addCall(request: Request, inputs: Input[], reply: Reply | undefined, thread: Thread): void {
    const { bill, model, timeMs, source } = request;
    const before = thread.calls.at(-1);
    const sent = request.messages();
    const isWhole = isWholeHistory(sent, bill, before);
    const preambles = request.files.flatMap((name) => this.preambles.get(name) ?? []);
    const told = isWhole ? [] : answering(inputs, before?.reply ?? []);
    const sources = new Map<unknown, Source>([
      ...preambles.flatMap((file) =>
        [...file.system, ...file.tools].map((value) => [value, file.source] as const),
      ),
      ...told.map((input) => [input.message, input.source] as const),
    ]);
    const system = sent[0]?.role === 'system' && isWhole ? [] : preambles.flatMap((file) => file.system);
    const added = this.exchanges.add({
      request: {
        messages: [...system, ...(isWhole ? sent : told.map(({ message }) => message))],
        tools: preambles.flatMap(({ tools }) => tools),
        previous_response_id: isWhole ? undefined : before?.id,
      },
      reply: {
        ...bill,
        id: `${thread.id}-${thread.calls.length + 1}`,
        model,
        messages: reply?.messages ?? [],
      },
      locate: (value) => sources.get(value) ?? source,
      locateReply: () => reply?.source ?? source,
      shape,
      model,
      timeMs,
      source,
      thread,
      isFromFramework: true,
    });
    // The log cuts long entries short, and keeps a system prompt that has changed without changing its length.
    if (added && (!isWhole || preambles.length !== 2))
      this.builder.amend(added.call, { isWholeRequest: false });
  }

  /** An entry comes alone when its text is read back. */
  private addLoneBlocks(rows: Row[]): void {
    const context = { toolCall: (): undefined => undefined };
    for (const row of rows) {
      if (row.type === 'request') continue;
      const messages =
        row.type === 'input' ? [row.message] : row.type === 'reply' ? row.messages : row.system;
      const tools =
        row.type === 'preamble' ? row.tools.flatMap((tool) => shape.toolDrafts(tool, context)) : [];
      for (const draft of [...tools, ...messages.flatMap((message) => shape.messageDrafts(message, context))])
        this.builder.addBlock(draft, row.source);
    }
  }
}

/** With the Responses API, a request lists only what is new. A list without a reply is whole only at a fresh start. */
function isWholeHistory(messages: JsonObject[], { usage }: ResponseBill, before: Call | undefined): boolean {
  const roles = messages.map((message) => shape.roleOf(message));
  if (roles.length === 0 || !before) return roles.length > 0;
  const hasShrunk = (usage?.inputTokens ?? 0) < (before.usage?.inputTokens ?? 0);
  return roles[0] !== 'tool' && roles[0] !== 'assistant' && (roles.includes('assistant') || hasShrunk);
}

/** An entry names its tool and not its call. The log also has tools that Copilot ran for itself, which no model saw. */
function answering(inputs: Input[], reply: Block[]): Input[] {
  const open = reply.filter(isToolCall);
  const isReplyKnown = open.length > 0 || inputs.every(({ message }) => message.role === 'tool');
  return inputs.flatMap((input) => {
    if (input.message.role !== 'tool') return input;
    const at = open.findIndex(({ toolName }) => toolName === input.message.name);
    const [call] = at < 0 ? [] : open.splice(at, 1);
    return call || isReplyKnown
      ? { ...input, message: { ...input.message, tool_call_id: call?.toolCallId } }
      : [];
  });
}
