import { useLayoutEffect, useState } from 'preact/hooks';
import type { BlockListParams, BlockPage } from '../../../src/core/views/inspector';
import { useQuery, useSend, useTrace } from '../../host';
import { sourceOf } from '../../parts/links';
import { useSelectedBlock } from '../selection';
import type { Row } from './list-row';
import { useRowWindow, type RowWindow } from './row-window';

/** Past the end of any list. */
const FAR_ROWS = Number.MAX_SAFE_INTEGER;

const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -FAR_ROWS,
  End: FAR_ROWS,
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
  // The row that the keys have asked for. It is selected once it has arrived.
  const [aim, setAim] = useState<number>();
  const view = useRowWindow();
  const {
    value: page,
    error,
    isBehind,
  } = useQuery('blocks', {
    ...params,
    // The whole thread's list is the same at every call.
    at: params.scope === 'thread' ? { thread: at.thread, call: 0 } : at,
    openGroups,
    blockId,
    firstRow: view.pageStart,
  });
  const { rows = [], firstRow = 0, rowCount = 0, selectedRow = -1 } = page ?? {};
  const lastRow = page ? rowCount - 1 : FAR_ROWS;
  const moveTo = (index: number): void => {
    setCursor(index);
    if (index >= 0) view.reveal(index);
  };
  useLayoutEffect(() => {
    // A late answer must not pull the cursor back from where the keys have taken it since.
    if (selectedRow >= 0 && aim === undefined) moveTo(selectedRow);
  }, [selectedRow]);
  useLayoutEffect(() => {
    if (aim === undefined || !page) return;
    const index = Math.min(aim, lastRow);
    const row = rows[index - firstRow];
    moveTo(index);
    if (isBehind || (!row && rowCount > 0)) return;
    setAim(undefined);
    if (row && !row.isGroup) selectBlock(row.id);
  }, [aim, page, isBehind]);
  const activate = (row: Row | undefined): void => {
    setAim(undefined);
    if (!row?.isGroup) return selectBlock(row?.id ?? null);
    const others = rows.filter((other) => other.isGroup && other.isOpen).map(({ label }) => label);
    const open = [...new Set([...openGroups, ...others])].filter((label) => label !== row.label);
    setOpenGroups(row.isOpen ? open : [...open, row.label]);
    selectBlock(null);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = KEY_STEPS[event.key];
    const row = rows[cursor - firstRow];
    if (step !== undefined) setAim((from = cursor) => Math.max(0, Math.min(from, lastRow) + step));
    else if (event.key === 'Escape') activate(undefined);
    else if (event.key === 'Enter' && row && !row.isGroup && (row.id === blockId || aim !== undefined))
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
