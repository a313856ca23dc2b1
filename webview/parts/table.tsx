import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Page } from '../../src/core/views/inspector';
import { LinkButton } from './links';

// What the views that list things have in common.

const PAGE_ITEMS = 100;
/** Keeps an answer near one megabyte. */
const MOST_ITEMS = 1000;

export function usePaging(): { count: number; more: (page: Page<unknown>) => JSX.Element | null } {
  const [count, setCount] = useState(PAGE_ITEMS);
  const more = ({ items, itemCount }: Page<unknown>): JSX.Element | null =>
    items.length >= itemCount ? null : (
      <p class="actions muted">
        {items.length} of {itemCount} are shown.
        {count < MOST_ITEMS && (
          <LinkButton onClick={() => setCount(Math.min(count * 2, MOST_ITEMS))}>Show more</LinkButton>
        )}
      </p>
    );
  return { count, more };
}

/** `class` on a column also goes on its cells: `figure` aligns right, and `wide-only` gives way when narrow. */
export interface Column<Item> {
  name: string;
  class?: string;
  meaning?: string;
  cell(item: Item): ComponentChildren;
}

interface TableProps<Item> {
  label: string;
  columns: Column<Item>[];
  items: Item[];
  isCurrent?: (item: Item) => boolean;
}

export function Table<Item>({ label, columns, items, isCurrent }: TableProps<Item>): JSX.Element {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ name, class: className, meaning }) => (
            <th key={name} scope="col" class={className} title={meaning}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {items.map((item, index) => (
          <tr key={index} aria-current={isCurrent?.(item) || undefined}>
            {columns.map((column) => (
              <td key={column.name} class={column.class}>
                {column.cell(item)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
