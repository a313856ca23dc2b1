import { remember } from '../../basics/remember';
import { mergeReplies, mergeRequests, type SpanDetails } from './span';
import type { Noted, SpanTree } from './span-tree';

const ENDS_CALL = /\.(?:choice|details)$/;

/** The log records in which an instrumentation sends a call's messages, one each, apart from the call's span. */
export class LogRecords {
  private readonly bySpan = new Map<string, Noted[]>();

  add(record: Noted): void {
    remember(this.bySpan, keyOf(record), () => []).push(record);
  }

  of(span: Noted): Noted[] {
    return this.bySpan.get(keyOf(span)) ?? [];
  }

  /** Records whose span is missing, or is no call, stand in for one. A reply ends each such call. */
  addMissingCalls(tree: SpanTree): void {
    const owners = new Set(tree.spans.filter(({ kind }) => kind === 'model').map(keyOf));
    const ownerless = [...this.bySpan].filter(([key]) => !owners.has(key));
    for (const [, records] of ownerless) {
      let call: Noted | undefined;
      for (const [index, record] of records.entries()) {
        if (!call)
          tree.add((call = { ...record, id: `${record.id}-${index + 1}`, kind: 'model', isLogged: true }));
        remember(this.bySpan, keyOf(call), () => []).push(record);
        if (ENDS_CALL.test(record.name)) call = undefined;
      }
    }
  }
}

function keyOf({ traceId, id }: Noted): string {
  return `${traceId} ${id}`;
}

/** One call from its log records. Each message keeps its own record as its source. */
export function joinedRecords(records: SpanDetails[]): SpanDetails[] {
  const [first] = records;
  if (!first) return [];
  const owners = new Map<unknown, SpanDetails>(
    records.flatMap((record) =>
      [...record.request.messages, ...record.request.tools].map((value) => [value, record] as const),
    ),
  );
  const messages = records.flatMap(({ request }) => request.messages);
  return [
    {
      request: { ...mergeRequests(records.map(({ request }) => request)), messages },
      reply: mergeReplies(records.map(({ reply }) => reply)),
      source: first.source,
      replySource: (records.find(({ reply }) => reply.messages.length > 0) ?? first).source,
      locate: (value) => (owners.get(value) ?? first).source,
    },
  ];
}
