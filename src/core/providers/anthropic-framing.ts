import type { TokenCounts } from '../model/tokens';
import { traitsOf } from './models';

// What Anthropic adds around the text of a request. Fitted to billed requests; see docs/accuracy.md.

function byGeneration(claudeOld: number, claudeNew: number): TokenCounts {
  return { claudeOld, claudeNew, o200k: claudeOld };
}

export const CLAUDE_FRAMING = {
  systemMessage: byGeneration(1, 1),
  toolCall: byGeneration(27, 17),
  toolArgument: byGeneration(11, 15),
  toolResult: byGeneration(14, 10),
  errorResult: byGeneration(8, 8),
  toolDefinition: byGeneration(1, 1),
  thinking: byGeneration(15, 15),
  image: byGeneration(3, 3),
  document: byGeneration(38, 38),
};

/** The results of parallel calls get a longer wrapper than one result does. */
export function parallelFraming(callCount: number): TokenCounts {
  return callCount < 2 ? byGeneration(0, 0) : byGeneration(17 + 5 * callCount, 42);
}

/** A thinking block's signature is its whole text, encrypted, in base64. The fitted 200 bytes are its envelope. */
export function signedBytes(signature: string): number {
  return Math.max(0, signature.length * 0.75 - 200);
}

export function thinkingTokensIn(bytes: number): TokenCounts {
  return byGeneration(bytes / 3.8, bytes / 2.6);
}

/** The prompt that explains tool use: when the model chooses, and when it must call a tool. */
type Preamble = [chosen: number, forced: number];

// Anthropic's pricing page, as of 2027-01-02; 3.x is read off bills. The first match wins.
const PREAMBLES: [model: RegExp, tokens: Preamble][] = [
  [/3-opus/, [533, 288]],
  [/3-haiku/, [260, 348]],
  [/3-5-haiku/, [264, 355]],
  [/3-5-sonnet/, [292, 261]],
  [/claude-3|-4(-[01])?(-\d{8}|-latest)?$/, [313, 315]],
  [/-4-5/, [496, 588]],
  [/-4-6/, [497, 589]],
  [/-4-7/, [675, 804]],
  [/-4-8/, [290, 410]],
  [/sonnet-5(-\d{8})?$/, [354, 474]],
];
const NEWEST_PREAMBLE: Preamble = [286, 406];

export function toolPreambleTokens(model: string, isForced = false): number {
  const { name } = traitsOf(model);
  return (PREAMBLES.find(([pattern]) => pattern.test(name))?.[1] ?? NEWEST_PREAMBLE)[isForced ? 1 : 0];
}

/** The numbers are tokens. */
export interface ModelFraming {
  turn: number;
  /** Beyond `CLAUDE_FRAMING.toolCall`. */
  toolCall: number;
  /** Beyond the first message's turn. */
  request: number;
  /** For a request that sets `thinking` to `enabled`. */
  thinking: number;
  /** With that, tools and the interleaved-thinking beta. */
  interleavedThinking: number;
  outputSchema: number;
  /** Tool definitions are shown with `\u` escapes. */
  escapesTools: boolean;
}

export function modelFraming(model: string): ModelFraming {
  const version = traitsOf(model).version ?? 5;
  return {
    turn: version < 4.7 ? 3 : version === 4.7 ? 5 : 2,
    toolCall: version === 4.7 ? 17 : 0,
    request: version === 4.7 ? 6 : 4,
    thinking: 29,
    interleavedThinking: 146,
    outputSchema: version < 4.7 ? 125 : 160,
    escapesTools: version < 4.6,
  };
}

/** Anthropic's pricing page, as of 2027-01-02. The prompts of its other tools have no published size. */
export function builtInToolTokens(type: string): TokenCounts | undefined {
  if (type.startsWith('bash_')) return byGeneration(244, 325);
  return type.startsWith('text_editor_') ? byGeneration(745, 974) : undefined;
}
