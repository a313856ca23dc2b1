import type { Block } from '../../model/block';
import type { Call } from '../../model/trace';
import { digest } from '../../tokens/digest';
import type { Slot } from '../facts';

/** Equal for blocks that a provider would see as the same. Hidden thinking has no text to compare, so its id stands in. */
export function contentKey({ id, kind, hash, bytes, toolCallId, isError }: Block): number {
  const isHidden = kind === 'thinking' && bytes === 0;
  return isHidden ? id : digest([kind, hash, bytes, toolCallId ?? '', Number(isError === true)]);
}

export function isSameContent(a: Block, b: Block): boolean {
  return a === b || (a.hash === b.hash && contentKey(a) === contentKey(b));
}

/** The provider's own search and fetch tools, which its cache places after the other tools. */
export function isSwitchedOn({ kind, toolName }: Block, { settings }: Call): boolean {
  return kind === 'toolDefinition' && settings?.[`tools.${toolName}`] !== undefined;
}

/** Anthropic's look-back counts a run of tool calls, or of their results, as one position. */
export function sharesPosition({ carried: { block }, previous }: Slot): boolean {
  const before = previous?.carried.block;
  if (block.kind === 'framing') return true;
  if (block.toolCallId === undefined || before?.toolCallId === undefined) return false;
  return (block.layer === 'assistant') === (before.layer === 'assistant');
}
