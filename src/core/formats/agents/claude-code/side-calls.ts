import type { Block, Source } from '../../../model/block';
import { extend } from '../../../model/chain';
import type { Thread } from '../../../model/trace';
import { asObject, asObjects, asString, asTimeMs, type JsonObject } from '../../../basics/json';
import { readAnthropicBill } from '../../../messages/anthropic-usage';
import { partsOf } from '../../../messages/drafts';
import { sentAfter, stepAfter } from './conversation';
import type { Session } from './session';
import type { Transcript } from './transcript';

/**
 * Reads the calls that are billed but leave no reply in the transcript, such as the one that writes
 * a compaction's summary. Each is three records: what was sent, its prompt, and what came back.
 */
export class SideCalls {
  private sent: { request: JsonObject; timeMs: number | null; prompt: Block[] } | undefined;

  constructor(
    private readonly session: Session,
    private readonly main: Transcript,
  ) {}

  read(record: JsonObject, source: Source): void {
    const attachment = asObject(record.attachment);
    if (attachment.sent)
      this.sent = { request: asObject(attachment.sent), timeMs: asTimeMs(record.timestamp), prompt: [] };
    if (attachment.came) this.addCall(asObject(attachment.came), asString(attachment.source), source);
    for (const part of partsOf(asObject(record.message).content)) {
      const block = this.session.builder.addBlock(
        { layer: 'system', kind: 'text', text: asString(part.text) },
        source,
      );
      this.sent?.prompt.push(block);
    }
  }

  private addCall(response: JsonObject, purpose: string, source: Source): void {
    const bill = readAnthropicBill(response, asString(this.sent?.request.model));
    if (!this.sent || !bill.usage) return;
    const { request, timeMs, prompt } = this.sent;
    const lastUuid = asString(asObjects(asObject(request.from).runs)[0]?.last);
    const tip = this.main.tipOf(lastUuid);
    const neighbour = tip?.step.thread.calls.findLast((call) => call.reply === tip.step.reply);
    this.session.builder.addCall(this.threadFor(purpose), {
      ...bill,
      id: asString(response.requestId) || `side-call-${source.line}`,
      source,
      model: asString(request.model),
      timeMs,
      preamble: neighbour?.preamble ?? null,
      history: extend(tip ? sentAfter(stepAfter(tip)).history : null, prompt),
      isWholeRequest: neighbour?.isWholeRequest ?? false,
      reply: [],
      events: [],
    });
    this.sent = undefined;
  }

  /** Each side call has a window of its own, which continues no other. */
  private threadFor(purpose: string): Thread {
    const title = purpose === 'compact' ? 'Compaction' : `Side call: ${purpose}`;
    return this.session.builder.addThread({ id: 'side-call', parentId: this.session.main.id, title });
  }
}
