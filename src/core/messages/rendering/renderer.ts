import type { TokenCounts } from '../../model/tokens';
import type { Pixels } from '../../tokens/images';
import type { PdfRule } from '../../tokens/pdf';
import type { BlockDraft } from '../block-draft';
import type { JsonObject } from '../../basics/json';

export type Role = 'system' | 'user' | 'assistant' | 'tool';

/** What sizes a block, beside its text. */
export type Sizing = Pick<BlockDraft, 'rendered' | 'framing' | 'size' | 'isSizeUnknown'>;

export interface ToolSpec {
  name: string;
  description?: string;
  schema: JsonObject;
  /** The type of a tool that the provider defines, such as `bash_20250124`. */
  builtIn?: string;
  /** The definition as it was sent. */
  sent: JsonObject;
}

/** What a request asks for, as far as that adds to the prompt. */
export interface Options {
  toolChoice: 'auto' | 'none' | 'any' | { name: string };
  outputSchema?: { name: string; description?: string; schema: JsonObject };
  thinking?: string;
  interleavesThinking?: boolean;
}

export interface Outline extends Options {
  toolNames: string[];
  hasSystem: boolean;
}

/** How one provider turns the parts of a request into tokens, whatever shape they were sent in. */
export interface Renderer {
  /** Renderers with one id give a message the same size. */
  id: string;
  /** Several tool calls in one message are framed unlike one. */
  message(role: Role, toolCallCount: number): TokenCounts;
  /** The input is an object, or the text that the model wrote. */
  toolCall(name: string, input: JsonObject | string): Sizing;
  toolResult(name: string, isError: boolean): TokenCounts;
  toolDefinition(tool: ToolSpec): Sizing;
  image(pixels: Pixels, detail: string): TokenCounts;
  pdf: PdfRule;
  /** For a provider whose vocabulary we only have a near relative of. */
  extraTokens?: (text: string) => number;
  /** Blocks that the provider adds ahead of the tools, and after the system prompt. */
  surroundings(outline: Outline): { opening: BlockDraft[]; closing: BlockDraft[] };
}
