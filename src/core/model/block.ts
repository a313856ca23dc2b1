import type { Layer } from './layers';
import type { SetupEntry } from './setup';
import type { TokenCounts } from './tokens';
import type { Outcome, ToolFact } from './tool-fact';

export interface Place {
  file: string;
  /** From 1. */
  line: number;
}

/** The record that something came from. Its bytes can be read again when the text is wanted. */
export interface Source extends Place {
  byteOffset: number;
  byteLength: number;
}

export type BlockKind =
  | 'prompt' // Typed by the person: it opens a turn.
  | 'text'
  | 'plan' // A plan or task list that the agent keeps.
  | 'toolDefinition'
  | 'toolCall'
  | 'toolResult'
  | 'thinking'
  | 'media'
  | 'framing'; // Added by the provider, with no text of its own.

/** What only some blocks have. */
export interface BlockDetails {
  toolName?: string;
  /** Ties a result to its call. */
  toolCallId?: string;
  /** The file that the block reads, writes or holds. */
  path?: string;
  /** Of a tool call. */
  tool?: ToolFact;
  /** Of a tool definition: what the tool says of itself. */
  description?: string;
  /** Where the agent wraps the text in words of its own: a tool's output, or what was typed after a slash command. */
  body?: { start: number; end: number };
  isError?: boolean;
  /** Its content is hidden, so `size` is a placeholder and the bill decides. */
  isSizeUnknown?: boolean;
  /** `size` is an exact count. */
  isCounted?: boolean;
}

/** One item of a window. One block never stands twice in the same window. */
export interface Block extends BlockDetails {
  /** Its index in `Trace.blocks`. */
  id: number;
  layer: Layer;
  kind: BlockKind;
  /** One short line. */
  label: string;
  /** From its text and the framing that the provider puts around it, whatever was billed. */
  size: TokenCounts;
  bytes: number;
  hash: number;
  /** Of a tool's output alone, where the result wraps it in details of the run. */
  outputHash: number | undefined;
  /** Of a tool result. */
  outcome: Outcome | undefined;
  /** The skills, agents, servers or tools that it lists, or the skill whose text it is. */
  setup: SetupEntry[] | undefined;
  source: Source;
  /** Kept for prose and for short calls and results, which rules read, and where the source cannot give it back. */
  text: string | undefined;
}

/** Reads whole texts back from the trace, which is slow. A block whose text is not to be had is left out. */
export type ReadTexts = (blocks: Block[]) => Promise<Map<Block, string>>;

/** A block's text without the agent's wrapping. */
export function bodyOf({ body }: BlockDetails, text: string): string {
  return body ? text.slice(body.start, body.end) : text;
}
