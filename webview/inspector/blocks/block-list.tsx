import type { JSX } from 'preact';
import { areAllEstimated } from '../../../src/core/model/tokens';
import { plural } from '../../../src/core/wording/quantities';
import type { BlockPage } from '../../../src/core/views/inspector';
import { Alert } from '../../parts/basics';
import { useBlockRows, type Listing } from './block-rows';
import { ListRow } from './list-row';
import { ROW_PIXELS } from './row-window';
import { useHost } from '../../host';

/** Only the rows in view exist, and only the page around them is asked for. */
export function BlockList(params: Listing): JSX.Element {
  const { lacksText } = useHost();
  const { page, error, view, cursor, click, onKeyDown } = useBlockRows(params);
  const { rows = [], firstRow = 0, rowCount = 0, selectedRow = -1 } = page ?? {};
  const shown = rows
    .map((row, offset) => ({ row, index: firstRow + offset }))
    .filter(({ index }) => view.holds(index));
  const largestTokens = Math.max(1, ...rows.map(({ tokens }) => tokens));
  const marksBasis = !areAllEstimated(rows);
  return (
    <>
      <ListHead page={page} marksBasis={marksBasis} isSearch={params.search.trim() !== ''} />
      <Alert error={error} />
      {lacksText && params.search.trim() !== '' && (
        <p class="muted small">
          This report was exported without text, so only kinds and the names of tools are searched.
        </p>
      )}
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
              {...{ row, index, rowCount, largestTokens, marksBasis }}
              isSelected={index === selectedRow}
              hasCursor={index === cursor}
              onClick={() => click(row, index)}
            />
          ))}
        </div>
      </div>
    </>
  );
}

interface HeadProps {
  page: BlockPage | undefined;
  isSearch: boolean;
  marksBasis: boolean;
}

function ListHead({ page, isSearch, marksBasis }: HeadProps): JSX.Element {
  const count = page && plural(page.blockCount, 'block');
  const scope = page?.scope === 'call' ? `call ${page.at.call + 1}` : 'all calls of this thread';
  return (
    <div class="list-head muted">
      <span class="label" role="status">
        {page && `${count}${isSearch ? ' found' : ''} in ${scope}`}
      </span>
      <span class="figure tokens">{!marksBasis && '≈ '}tokens</span>
      <span
        class="figure cost"
        title="Everything paid to send a block, summed over its calls, with cache prices applied"
      >
        ≈ carry cost
      </span>
    </div>
  );
}
