import type { Source } from '../../model/block';
import type { TraceRecord } from '../format';
import { asObject, isObject } from '../json';
import { itemsAt, partAt } from '../parts';

/** Where the four shapes keep messages, tools and the system prompt, and where those keep their parts. */
const HOLDERS = [
  'messages',
  'input',
  'contents',
  'tools',
  'functions',
  'system',
  'instructions',
  'content',
  'parts',
  'config',
  'systemInstruction',
  'system_instruction',
  'functionDeclarations',
  'function_declarations',
  'kwargs',
  'inputs',
  'query',
  'choices',
  'message',
  'output',
  'candidates',
  'request',
  'response',
  'body',
];
const MOST_DEPTH = 8;
const NEWLINE = 10;

/** Gives the source of one of the `count` blocks that were made of a message or a tool. */
export type Locate = (value: unknown, index: number, count: number) => Source;

/**
 * Finds the lines of a request that is laid out over many. Sources keep the bytes of the whole
 * record, since a message cannot be read back without its request.
 */
export function locatorOf(record: TraceRecord): Locate {
  const { source, bytes } = record;
  if (!bytes?.includes(NEWLINE)) return () => source;
  const lines = new Map<unknown, number>();
  return (value, index, count) => {
    if (lines.size === 0) noteLines(record, lines, 0);
    const { content, parts, functionDeclarations, function_declarations } = asObject(value);
    const held = content ?? parts ?? functionDeclarations ?? function_declarations;
    const items: unknown[] = Array.isArray(held) ? held : [held];
    const item = items.length === count ? items[index] : undefined;
    // A shape wraps the system prompt in a message of its own making, so only its text can be found.
    const candidates = [isObject(item) && item, value, item, asObject(item).text, items[0]];
    const line = candidates.map((candidate) => lines.get(candidate)).find(Boolean);
    return line === undefined ? source : { ...source, line };
  };
}

function noteLines(record: TraceRecord, lines: Map<unknown, number>, depth: number): void {
  const { value, source } = record;
  if (value === null || value === undefined) return;
  if (!lines.has(value)) lines.set(value, source.line);
  if (depth >= MOST_DEPTH) return;
  const keys = HOLDERS.filter((key) => key in asObject(value));
  for (const part of Array.isArray(value) ? itemsAt(record) : keys.map((key) => partAt(record, key)))
    noteLines(part, lines, depth + 1);
}
