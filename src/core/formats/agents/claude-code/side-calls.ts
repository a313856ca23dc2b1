import { readAnthropicBill } from '../../../messages/anthropic-usage';
import type { Block } from '../../../model/block';
import { extend } from '../../../model/chain';
import type { Thread } from '../../../model/trace';
import { sentAfter, stepAfter } from './conversation';
import type { Row, SideCallRow } from './rows';
import type { Session } from './session';
import type { Transcript } from './transcript';

type RowOf<Type> = Extract<SideCallRow, { type: Type }>;

/** Links the calls that are billed but leave no reply in the transcript, such as the one that writes a compaction's summary. */
export class SideCalls {
  private sent: { request: RowOf<'sideRequest'>; prompt: Block[] } | undefined;

  constructor(
    private readonly session: Session,
    private readonly main: Transcript,
  ) {}

  link(row: Row): void {
    if (row.type === 'sideRequest') this.sent = { request: row, prompt: [] };
    else if (row.type === 'sideResponse') this.addCall(row);
    else if (row.type === 'sidePrompt') {
      const drafts = row.texts.map((text) => ({ layer: 'system', kind: 'text', text }) as const);
      const blocks = this.session.addBlocks(drafts, row.source);
      if (this.sent) this.sent.prompt = this.sent.prompt.concat(blocks);
    }
  }

  private addCall({ id, purpose, response, source }: RowOf<'sideResponse'>): void {
    if (!this.sent) return;
    const { model, timeMs, lastUuid } = this.sent.request;
    const bill = readAnthropicBill(response, model);
    if (!bill.usage) return;
    const tip = this.main.tipOf(lastUuid);
    const neighbour = tip?.step.call;
    this.session.builder.addCall(this.threadFor(purpose), {
      ...bill,
      id,
      source,
      model,
      timeMs,
      preamble: neighbour?.preamble ?? null,
      history: extend(tip ? sentAfter(stepAfter(tip)).history : null, this.sent.prompt),
      isWholeRequest: neighbour?.isWholeRequest ?? false,
      reply: [],
      events: [],
    });
    this.sent = undefined;
  }

  /** Each side call has a window of its own, which continues no other. */
  private threadFor(purpose: string): Thread {
    const { builder, main } = this.session;
    const writesSummary = purpose === 'compact';
    const title = writesSummary ? 'Compaction' : `Side call: ${purpose}`;
    return builder.addThread({ id: 'side-call', parentId: main.id, title, writesSummary });
  }
}
