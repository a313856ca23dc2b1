import { useEffect, useState } from 'preact/hooks';

// Hovering a block anywhere lights it everywhere.

let litBlockId: number | null = null;
const listeners = new Set<(blockId: number | null) => void>();

export function lightBlock(blockId: number | null): void {
  if (blockId === litBlockId) return;
  litBlockId = blockId;
  for (const listener of listeners) listener(blockId);
}

export function useLitBlock(): number | null {
  const [blockId, setBlockId] = useState(litBlockId);
  useEffect(() => {
    listeners.add(setBlockId);
    return () => void listeners.delete(setBlockId);
  }, []);
  return blockId;
}

/** Handlers for any element that stands for a block. */
export function lighting(
  blockId: number | null,
): Record<'onMouseEnter' | 'onMouseLeave' | 'onFocus' | 'onBlur', () => void> {
  const light = (): void => lightBlock(blockId);
  const dim = (): void => lightBlock(null);
  return { onMouseEnter: light, onMouseLeave: dim, onFocus: light, onBlur: dim };
}
