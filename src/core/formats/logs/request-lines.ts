import type { Source } from '../../model/block';
import type { TraceRecord } from '../reader/format';
import { asObject, isObject } from '../../basics/json';
import { partAt } from '../reader/parts';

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
  'toolConfig',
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
/** The text of a part of a logged request lies at most this deep: request, body, messages, one, content, one, content, one. */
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
  const members = new Map<unknown, Member>();
  return (value, index, count) => {
    if (members.size === 0) noteMembers(record.value, { record }, members, 0);
    const { content, parts, functionDeclarations, function_declarations } = asObject(value);
    const held = content ?? parts ?? functionDeclarations ?? function_declarations;
    const items: unknown[] = Array.isArray(held) ? held : [held];
    const item = items.length === count ? items[index] : undefined;
    // A shape wraps the system prompt in a message of its own making, so only its text can be found.
    const candidates = [isObject(item) && item, value, item, asObject(item).text, items[0]];
    const member = candidates.map((candidate) => members.get(candidate)).find(Boolean);
    return member ? { ...source, line: recordOf(member).source.line } : source;
  };
}

/** A value within a request. Its bytes are looked for only when asked, as most of a request is old. */
type Member = { record: TraceRecord } | { holder: Member; key: string | number; record?: TraceRecord };

function recordOf(member: Member): TraceRecord {
  return 'holder' in member ? (member.record ??= partAt(recordOf(member.holder), member.key)) : member.record;
}

function noteMembers(value: unknown, member: Member, members: Map<unknown, Member>, depth: number): void {
  if (value === null || value === undefined) return;
  if (!members.has(value)) members.set(value, member);
  if (depth >= MOST_DEPTH || typeof value !== 'object') return;
  for (const key of Array.isArray(value) ? value.keys() : HOLDERS.filter((name) => name in value))
    noteMembers((value as Record<string, unknown>)[key], { holder: member, key }, members, depth + 1);
}
