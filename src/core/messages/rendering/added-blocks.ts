import { sameInAll } from '../../model/tokens';
import type { BlockDraft } from '../block-draft';
import type { Options, Sizing } from './renderer';

// Blocks that a provider adds to a request. Each list is empty where the block would be.

export function framingBlock(
  layer: 'tools' | 'system',
  label: string,
  tokens: number,
  rendered?: string,
): BlockDraft[] {
  if (tokens <= 0 && !rendered) return [];
  return [{ layer, kind: 'framing', label, text: '', rendered, framing: sameInAll(tokens) }];
}

export function schemaBlock(
  { outputSchema }: Options,
  tokens: number,
  render: (output: NonNullable<Options['outputSchema']>) => string,
): BlockDraft[] {
  if (!outputSchema) return [];
  const text = JSON.stringify(outputSchema.schema, null, 2);
  const sizing = { rendered: render(outputSchema), framing: sameInAll(tokens) };
  return [{ layer: 'system', kind: 'framing', label: 'Output schema', text, ...sizing }];
}

export function forcedToolName({ toolChoice }: Options): string | undefined {
  return typeof toolChoice === 'object' ? toolChoice.name : undefined;
}

/** A guess, of the order of the prompts that Anthropic publishes for its tools. */
export const UNPUBLISHED_TOOL_TOKENS = 300;

/** The provider's own prompt for a tool such as web search. Its size is a placeholder until a bill decides. */
export const UNPUBLISHED_TOOL: Sizing = { size: sameInAll(UNPUBLISHED_TOOL_TOKENS), isSizeUnknown: true };
