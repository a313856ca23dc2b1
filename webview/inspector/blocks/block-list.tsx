import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { plural } from '../../../src/core/model/display';
import type { BlockListParams, BlockPage } from '../../../src/core/model/inspector-views';
import { useQuery, useSend, useTrace } from '../../host';
import { Alert } from '../../parts/basics';
import { useSelectedBlock } from '../selection';
import { ListRow, type Row } from './list-row';
import { ROW_PIXELS, useRowWindow } from './row-window';

const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

/** Only the rows in view exist, and only the page around them is asked for. */
export function BlockList(params: Pick<BlockListParams, 'order' | 'grouping' | 'search'>): JSX.Element {
  const send = useSend();
  const { at } = useTrace();
  const [blockId, selectBlock] = useSelectedBlock();
  const [openGroups, setOpenGroups] = useState<string[]>([]);
  const [cursor, setCursor] = useState(-1);
  const view = useRowWindow();
  const { value: page, error } = useQuery('blocks', {
    ...params,
    at,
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
      send('openSource', { file: row.file, line: row.line });
    else if (
      event.key === 'Enter' ||
      event.key === ' ' ||
      (row?.isGroup && event.key === (row.isOpen ? 'ArrowLeft' : 'ArrowRight'))
    )
      activate(row);
    else return;
    event.preventDefault();
  };
  const shown = rows
    .map((row, offset) => ({ row, index: firstRow + offset }))
    .filter(({ index }) => view.holds(index));
  const largestTokens = Math.max(1, ...rows.map(({ tokens }) => tokens));
  return (
    <>
      <ListHead page={page} isSearch={params.search.trim() !== ''} />
      <Alert error={error} />
      <div
        class={`block-list ${params.grouping === 'none' ? '' : 'grouped'}`}
        role="tree"
        aria-label="Blocks"
        aria-activedescendant={shown.some(({ index }) => index === cursor) ? `row-${cursor}` : undefined}
        data-call={page && page.at.call + 1}
        tabIndex={0}
        ref={view.ref}
        onScroll={view.measure}
        onKeyDown={onKeyDown}
      >
        <div role="none" style={{ height: `${rowCount * ROW_PIXELS}px` }}>
          {shown.map(({ row, index }) => (
            <ListRow
              key={index}
              {...{ row, index, rowCount, largestTokens }}
              isSelected={index === selectedRow}
              hasCursor={index === cursor}
              onClick={() => {
                setCursor(index);
                activate(row);
              }}
            />
          ))}
        </div>
      </div>
    </>
  );
}

function ListHead({ page, isSearch }: { page: BlockPage | undefined; isSearch: boolean }): JSX.Element {
  const count = page && plural(page.blockCount, 'block');
  return (
    <div class="list-head muted">
      <span class="label" role="status">
        {page &&
          (isSearch ? `${count} found in call ${page.at.call + 1}` : `${count} in call ${page.at.call + 1}`)}
      </span>
      <span class="figure tokens">tokens</span>
      <span
        class="figure cost"
        title="Everything paid to send a block, summed over its calls, with cache prices applied"
      >
        carry cost
      </span>
    </div>
  );
}
