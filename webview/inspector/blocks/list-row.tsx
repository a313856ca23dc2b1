import type { JSX } from 'preact';
import { formatTokens, formatUsd } from '../../../src/core/wording/quantities';
import type { BlockPage } from '../../../src/core/views/inspector';
import { Icon } from '../../controls';
import { percent, Swatch } from '../../parts/basics';
import { lighting, useLitBlock } from '../../parts/highlight';
import { Label } from '../../parts/label';
import { ROW_PIXELS } from './row-window';

export type Row = BlockPage['rows'][number];

interface RowProps {
  row: Row;
  index: number;
  rowCount: number;
  largestTokens: number;
  /** False where the column's heading has the ≈ for all rows. */
  marksBasis: boolean;
  isSelected: boolean;
  hasCursor: boolean;
  onClick: () => void;
}

export function ListRow({
  row,
  index,
  rowCount,
  largestTokens,
  marksBasis,
  isSelected,
  hasCursor,
  onClick,
}: RowProps): JSX.Element {
  const id = row.isGroup ? null : row.id;
  const isLit = useLitBlock() === id && id !== null;
  return (
    <div
      id={`row-${index}`}
      role="treeitem"
      class={`row list-row ${row.isGroup ? 'group' : ''} ${isLit ? 'lit' : ''} ${hasCursor ? 'has-cursor' : ''}`}
      style={{ top: `${index * ROW_PIXELS}px` }}
      title={row.label}
      aria-selected={isSelected}
      aria-expanded={row.isGroup ? row.isOpen : undefined}
      aria-posinset={index + 1}
      aria-setsize={rowCount}
      onClick={onClick}
      {...lighting(id)}
    >
      {row.isGroup && <Icon name={row.isOpen ? 'chevron-down' : 'chevron-right'} />}
      {row.layer && <Swatch layer={row.layer} />}
      {!row.isGroup && row.outcome && (
        <span class="severity muted" data-severity={row.outcome} role="img" aria-label={row.outcome}>
          <Icon name={row.outcome === 'error' ? 'error' : 'indent'} />
        </span>
      )}
      <Label text={row.label} />
      {row.isGroup && <span class="badge">{row.blockCount}</span>}
      <span class="size-bar" aria-hidden="true">
        <span style={{ width: percent(row.tokens / largestTokens) }} />
      </span>
      <span class="figure tokens">{formatTokens(row.tokens, marksBasis ? row.basis : undefined)}</span>
      <span class="figure cost">{row.carryCostUsd === null ? '–' : formatUsd(row.carryCostUsd)}</span>
    </div>
  );
}
