import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { CallRef } from '../../src/core/model/finding';
import { useSend } from '../host';

/** The block whose text the Blocks tab shows. */
export const SelectedBlockContext = createContext<[number | null, (blockId: number | null) => void]>([
  null,
  () => {},
]);

export function useSelectedBlock(): [number | null, (blockId: number | null) => void] {
  return useContext(SelectedBlockContext);
}

export const OpenTabContext = createContext<(tab: string) => void>(() => {});

/** Opens a tab afresh, without what was typed into it. */
export function useOpenTab(): (tab: string) => void {
  return useContext(OpenTabContext);
}

/** Takes the inspector to a block's text, from any tab. */
export function useShowBlock(): (blockId: number | null, at?: CallRef) => void {
  const send = useSend();
  const [, selectBlock] = useSelectedBlock();
  return (blockId, at) => {
    if (at) send('selectCall', at);
    selectBlock(blockId);
    send('selectTab', { tab: 'blocks' });
  };
}
