import { createContext } from 'preact';
import { useContext, useLayoutEffect } from 'preact/hooks';
import type { CallRef } from '../../src/core/model/finding';
import { useRunState, useSavedState, useSend, useTrace } from '../host';

/** The block whose text the Blocks tab shows. */
export const SelectedBlockContext = createContext<[number | null, (blockId: number | null) => void]>([
  null,
  () => {},
]);

/** The inspector's own choice, until the profile asks for a block. Each such request is followed once. */
export function useBlockSelection(): [number | null, (blockId: number | null) => void] {
  const { askedBlock } = useTrace();
  const [blockId, select] = useRunState<number | null>('block', null);
  const [followed, setFollowed] = useSavedState('followedBlock', 0);
  useLayoutEffect(() => {
    if (!askedBlock || askedBlock.number === followed) return;
    setFollowed(askedBlock.number);
    select(askedBlock.id);
  }, [askedBlock?.number]);
  return [blockId, select];
}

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
