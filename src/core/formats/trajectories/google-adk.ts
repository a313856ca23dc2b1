import { asObject, asObjects, asString, asTimeMs, firstItem, type JsonObject } from '../../basics/json';
import { gemini } from '../../messages';
import { field, readGeminiUsage } from '../../messages/gemini';
import { summaryDraft } from '../../messages/injected-text';
import { defineFormat, type TraceRecord } from '../reader/format';
import { itemsAt, itemsOrSelf } from '../reader/parts';
import type { Rows } from '../reader/run-facts';
import { AdkLinker, type AdkEvent } from './google-adk-linker';

// From `Event` and `CompactedEvent` in @google/adk 2.0.0. Files have names in camel case or in snake case.

function isEvent(value: JsonObject): boolean {
  return typeof value.author === 'string' && typeof field(value, 'invocationId') === 'string';
}

function isSession(value: JsonObject): boolean {
  return field(value, 'appName') !== undefined && Array.isArray(value.events);
}

/** A session of Google's Agent Development Kit, or its events alone. */
export const googleAdk = defineFormat({
  id: 'google-adk',
  name: 'Google ADK',
  recognises: (value) => isSession(firstItem(value)) || isEvent(firstItem(value)),
  *extract(record): Rows<AdkEvent> {
    for (const item of itemsOrSelf(record)) {
      const session = asObject(item.value);
      if (!isSession(session)) yield* eventsOf([item]);
      else
        yield {
          fact: 'run',
          source: item.source,
          title: asString(session.id),
          rows: eventsOf(itemsAt(item, 'events')),
        };
    }
  },
  createLinker: (builder) => new AdkLinker(builder),
});

function* eventsOf(records: TraceRecord[]): Iterable<AdkEvent> {
  for (const { value, source } of records) {
    const event = asObject(value);
    // The pieces of a streamed reply are followed by the whole of it.
    if (event.partial === true) continue;
    const content = asObject(event.content);
    const bill = readGeminiUsage(field(event, 'usageMetadata'));
    const summary = summaryOf(event);
    const hasParts = asObjects(content.parts).length > 0;
    yield {
      author: asString(event.author),
      branch: asString(event.branch),
      invocationId: asString(field(event, 'invocationId')),
      timeMs: asTimeMs(event.timestamp),
      content: summary ? [summaryDraft(summary.text)] : hasParts ? [{ shape: gemini, body: content }] : [],
      reply:
        bill.usage || (hasParts && content.role === 'model' && !summary)
          ? { ...bill, id: asString(event.id) }
          : undefined,
      model: asString(field(event, 'modelVersion')),
      replaces: summary,
      rewindsTo: asString(field(event.actions, 'rewindBeforeInvocationId')),
      source,
    };
  }
}

/** Python keeps a compaction among the event's actions, and TypeScript on the event itself. */
function summaryOf(event: JsonObject): { text: string; fromMs: number; toMs: number } | undefined {
  const compaction = field(event.actions, 'compaction') ?? event;
  const content = field(compaction, 'compactedContent');
  if (!content) return undefined;
  const timeOf = (end: string): number =>
    Number(asTimeMs(field(compaction, `${end}Timestamp`) ?? field(compaction, `${end}Time`)));
  const texts = asObjects(asObject(content).parts).map(({ text }) => asString(text));
  return { text: asString(content) || texts.join('\n'), fromMs: timeOf('start'), toMs: timeOf('end') };
}
