import { measureText } from '../../src/core/tokens/estimate';

export const filler = (lines, topic = 'parcel') =>
  Array.from(
    { length: lines },
    (_, n) => `Row ${n}: the ${topic} left the depot and reached its shelf in good order.`,
  ).join('\n');

export const text = (words) => ({ type: 'text', text: words });
export const thinking = (words = '') => ({ type: 'thinking', thinking: words, signature: 'c2lnbmVk' });
export const toolUse = (id, name, input = {}) => ({ type: 'tool_use', id, name, input });

/**
 * Writes a made-up Claude Code transcript. Each record follows the one before it unless `parentUuid`
 * says otherwise. A reply with no `usage` of its own is billed for a warm cache and about what was added.
 */
export class ClaudeSession {
  records = [];
  lastUuid = null;
  seconds = 0;
  storedTokens = 0;

  constructor({ name = 'r', model = 'claude-sonnet-4-6', unrecordedTokens = 20_000, ...envelope } = {}) {
    this.name = name;
    this.model = model;
    this.addedTokens = unrecordedTokens;
    this.envelope = { sessionId: 's1', version: '2.1.200', cwd: '/depot', isSidechain: false, ...envelope };
  }

  wait(seconds) {
    this.seconds += seconds;
    return this;
  }

  add(record) {
    const uuid = `${this.name}${this.records.length + 1}`;
    const timestamp = new Date(Date.UTC(2026, 9, 5, 9, 0, ++this.seconds)).toISOString();
    this.records.push({ parentUuid: this.lastUuid, uuid, timestamp, ...this.envelope, ...record });
    this.lastUuid = uuid;
    return this;
  }

  user(content, extra = {}) {
    this.addedTokens += tokensOf(content);
    return this.add({ type: 'user', message: { role: 'user', content }, ...extra });
  }

  result(id, content, { isError = false, ...extra } = {}) {
    return this.user([{ type: 'tool_result', tool_use_id: id, content, is_error: isError }], extra);
  }

  attachment(attachment, extra = {}) {
    return this.add({ type: 'attachment', attachment, ...extra });
  }

  /** One record for each content block, as Claude Code writes them. */
  reply(
    content = 'Done.',
    { read = this.storedTokens, write = this.addedTokens, usage = {}, message = {}, ...extra } = {},
  ) {
    const parts = typeof content === 'string' ? [text(content)] : content;
    const counts = {
      input_tokens: 0,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: write,
      output_tokens: tokensOf(content),
    };
    const fields = {
      id: `msg_${this.name}${this.records.length + 1}`,
      role: 'assistant',
      model: this.model,
      usage: { ...counts, ...usage },
      ...message,
    };
    for (const part of parts)
      this.add({ type: 'assistant', message: { ...fields, content: [part] }, ...extra });
    this.storedTokens = read + write;
    this.addedTokens = tokensOf(content);
    return this;
  }

  /** A call that uses one tool, and its result. */
  tool(name, input, output, options = {}) {
    const id = `toolu_${this.name}${this.records.length + 1}`;
    return this.reply([toolUse(id, name, input)]).result(id, output, options);
  }

  compact(summary, compactMetadata = {}) {
    const metadata = { trigger: 'auto', preTokens: this.storedTokens, ...compactMetadata };
    this.add({
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: this.lastUuid,
      compactMetadata: metadata,
    });
    this.storedTokens = 20_000;
    this.addedTokens = 0;
    return this.user(summary, { isCompactSummary: true });
  }
}

function tokensOf(content) {
  const parts = typeof content === 'string' ? [text(content)] : content;
  const size = (part) =>
    part.text ??
    part.thinking ??
    (typeof part.content === 'string' ? part.content : JSON.stringify(part.input ?? ''));
  return parts.reduce(
    (total, part) => total + Math.round(measureText(size(part)).claudeOld) + (part.type === 'text' ? 3 : 20),
    0,
  );
}
