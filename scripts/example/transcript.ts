import { measureText } from '../../src/core/tokens/estimate';

export const FOLDER = '/work/tallyhouse';
const MODEL = 'claude-opus-4-5-20251101';

type Fields = Record<string, unknown>;

export interface Clock {
  timeMs: number;
}

export interface ToolUse {
  name: string;
  input: Record<string, unknown>;
  output: string;
  isError?: boolean;
  seconds?: number;
}

const tokensOf = (text: string): number => Math.round(measureText(text).claudeOld);

/** Writes records as Claude Code does, and bills each call as a five-minute cache would. */
export class Transcript {
  readonly records: Fields[] = [];
  private parentUuid: string | null = null;
  private preambleTokens = 0;
  private storedTokens = 0;
  private windowTokens = 0;
  private lastCallMs = 0;

  constructor(
    private readonly name: string,
    private readonly clock: Clock,
    private readonly envelope: Fields = {},
  ) {}

  snapshot(system: string[], tools: { name: string }[]): void {
    this.add({
      type: 'attachment',
      attachment: {
        type: 'prompt_snapshot',
        systemPrompt: system,
        tools: tools.map((schema) => ({ schema })),
      },
    });
    this.preambleTokens =
      496 + tokensOf(system.join('\n\n')) + tokensOf(JSON.stringify(tools, null, 1).replace(/\n */g, ' '));
    this.windowTokens += this.preambleTokens;
  }

  attach(attachment: Fields, text: string): void {
    this.add({ type: 'attachment', attachment, rendered: [{ content: text }], renderedRole: 'user' });
    this.windowTokens += tokensOf(text);
  }

  prompt(text: string, afterSeconds = 45, fields: Fields = {}): void {
    this.clock.timeMs += afterSeconds * 1000;
    this.add({ type: 'user', message: { role: 'user', content: text }, ...fields });
    this.windowTokens += tokensOf(text) + 3;
  }

  /** One call. `onLaunch` runs a sub-agent before the results come back. */
  call(thought: string, words: string, uses: ToolUse[] = [], onLaunch?: () => string): void {
    const ids = uses.map((_, index) => `toolu_${this.name}_${this.records.length}_${index}`);
    const parts = [
      ...(thought ? [{ type: 'thinking', thinking: thought, signature: 'made-up' }] : []),
      ...(words ? [{ type: 'text', text: words }] : []),
      ...uses.map(({ name, input }, index) => ({ type: 'tool_use', id: ids[index], name, input })),
    ];
    const argumentTokens = uses.flatMap(({ input }) =>
      Object.values(input).map(
        (value) => 14 + tokensOf(typeof value === 'string' ? value : JSON.stringify(value)),
      ),
    );
    const outputTokens =
      tokensOf(thought + words) + 26 * uses.length + argumentTokens.reduce((a, b) => a + b, 6);
    const message = {
      id: `msg_${this.name}_${this.records.length}`,
      role: 'assistant',
      model: MODEL,
      usage: this.bill(outputTokens),
    };
    this.clock.timeMs += 2500 + outputTokens * 18;
    for (const part of parts) this.add({ type: 'assistant', message: { ...message, content: [part] } });
    const agentId = onLaunch?.();
    uses.forEach(({ output, isError = false, seconds = 1 }, index) => {
      this.clock.timeMs += seconds * 1000;
      const content = [{ type: 'tool_result', tool_use_id: ids[index], content: output, is_error: isError }];
      this.add({
        type: 'user',
        message: { role: 'user', content },
        ...(agentId ? { toolUseResult: { agentId } } : {}),
      });
      this.windowTokens += tokensOf(output) + 14;
    });
  }

  compact(summary: string): void {
    const compactMetadata = { trigger: 'auto', preTokens: this.windowTokens };
    this.clock.timeMs += 40_000;
    this.add({
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: this.parentUuid,
      compactMetadata,
    });
    this.storedTokens = this.windowTokens = this.preambleTokens;
    this.prompt(summary, 0, { isCompactSummary: true });
  }

  private bill(outputTokens: number): Fields {
    const read = this.clock.timeMs - this.lastCallMs > 5 * 60_000 ? 0 : this.storedTokens;
    const write = this.windowTokens - read;
    this.lastCallMs = this.clock.timeMs;
    this.storedTokens = this.windowTokens;
    this.windowTokens += outputTokens;
    return {
      input_tokens: 3,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: write,
      output_tokens: outputTokens,
    };
  }

  private add(fields: Fields): void {
    const uuid = `${this.name}-${this.records.length + 1}`;
    const timestamp = new Date(this.clock.timeMs).toISOString();
    const envelope = {
      isSidechain: false,
      sessionId: 'invoice-rounding',
      version: '2.1.358',
      cwd: FOLDER,
      ...this.envelope,
    };
    this.records.push({ parentUuid: this.parentUuid, ...fields, uuid, timestamp, ...envelope });
    this.parentUuid = uuid;
  }
}
