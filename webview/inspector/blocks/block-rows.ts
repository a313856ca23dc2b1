import { useLayoutEffect, useState } from 'preact/hooks';
import type { BlockListParams, BlockPage } from '../../../src/core/views/inspector';
import { useQuery, useSend, useTrace } from '../../host';
import { sourceOf } from '../../parts/links';
import { useSelectedBlock } from '../selection';
import type { Row } from './list-row';
import { useRowWindow, type RowWindow } from './row-window';

const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

export type Listing = Pick<BlockListParams, 'scope' | 'order' | 'grouping' | 'search'>;

interface BlockRows {
  page: BlockPage | undefined;
  error: string | undefined;
  view: RowWindow;
  /** The row that the keyboard is on, or -1. */
  cursor: number;
  click: (row: Row, index: number) => void;
  onKeyDown: (event: KeyboardEvent) => void;
}

/** The page of rows that is in view, and what the pointer and the keys do to it. */
export function useBlockRows(params: Listing): BlockRows {
  const send = useSend();
  const { at } = useTrace();
  const [blockId, selectBlock] = useSelectedBlock();
  const [openGroups, setOpenGroups] = useState<string[]>([]);
  const [cursor, setCursor] = useState(-1);
  const view = useRowWindow();
  const { value: page, error } = useQuery('blocks', {
    ...params,
    // The whole thread's list is the same at every call.
    at: params.scope === 'thread' ? { thread: at.thread, call: 0 } : at,
    openGroups,
    blockId,
    firstRow: view.pageStart,
  });
  const { rows = [], firstRow = 0, rowCount = 0, selectedRow = -1 } = page ?? {};
  const moveTo = (index: number): void => {
    setCursor(index);
    if (index >= 0) view.reveal(index);
  };
  useLayoutEffect(() => {
    if (selectedRow >= 0) moveTo(selectedRow);
  }, [selectedRow]);
  const activate = (row: Row | undefined): void => {
    if (!row?.isGroup) return selectBlock(row?.id ?? null);
    const others = rows.filter((other) => other.isGroup && other.isOpen).map(({ label }) => label);
    const open = [...new Set([...openGroups, ...others])].filter((label) => label !== row.label);
    setOpenGroups(row.isOpen ? open : [...open, row.label]);
    selectBlock(null);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = KEY_STEPS[event.key];
    const row = rows[cursor - firstRow];
    if (step !== undefined) {
      const index = Math.max(0, Math.min(cursor + step, rowCount - 1));
      const next = rows[index - firstRow];
      moveTo(index);
      if (next && !next.isGroup) activate(next);
    } else if (event.key === 'Escape') selectBlock(null);
    else if (event.key === 'Enter' && row && !row.isGroup && row.id === blockId)
      send('openSource', sourceOf(row));
    else if (
      event.key === 'Enter' ||
      event.key === ' ' ||
      (row?.isGroup && event.key === (row.isOpen ? 'ArrowLeft' : 'ArrowRight'))
    )
      activate(row);
    else return;
    event.preventDefault();
  };
  const click = (row: Row, index: number): void => {
    setCursor(index);
    activate(row);
  };
  return { page, error, view, cursor, click, onKeyDown };
}
