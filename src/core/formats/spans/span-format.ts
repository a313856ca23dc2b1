import { asObject } from '../../basics/json';
import { locatorOf } from '../logs/request-lines';
import { defineFormat, type Format, type TraceRecord } from '../reader/format';
import { findParts, holds, itemsAt } from '../reader/parts';
import type { Dialect, SpanRow } from './span';
import { SpanLinker } from './span-linker';

/** The format of one tracing tool's spans, in whatever containers it puts them. */
export function defineSpanFormat(dialect: Dialect, names: Pick<Format, 'id' | 'name' | 'nearMiss'>): Format {
  return defineFormat({
    ...names,
    recognises: (value) => holds(value, (item) => dialect.isSpan(item)),
    timeInFolder: () => null,
    extract: (record) => spanRows(record, dialect),
    createLinker: (builder) => new SpanLinker(builder, dialect),
  });
}

function* spanRows(record: TraceRecord, dialect: Dialect): Iterable<SpanRow> {
  for (const part of findParts(record, (value) => dialect.isSpan(value))) {
    const { source } = part;
    const value = asObject(part.value);
    const span = { ...dialect.spanOf(value), source };
    yield {
      span,
      toolUse: span.kind === 'tool' ? dialect.toolUseOf?.(value) : undefined,
      details: () => ({ ...dialect.callOf(value), source, replySource: source, locate: locatorOf(part) }),
    };
    if (dialect.childrenKey)
      for (const child of itemsAt(part, dialect.childrenKey)) yield* spanRows(child, dialect);
  }
}
