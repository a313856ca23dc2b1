import { expect, test } from 'vitest';
import { findToolOverlaps } from '../../../src/core/analysis/activity/tool-overlap';

const overlaps = (tools) =>
  findToolOverlaps(
    Object.entries(tools).map(([name, description]) => ({ name, description: String(description) })),
  ).map(({ tool, other, reason }) => `${tool.name} ${reason} ${other.name}`);

test('finds equal names across servers, equal descriptions and deprecated tools', () => {
  expect(
    overlaps({
      old_find: 'Finds an order. Deprecated: use `find_order` instead.',
      mcp__shop__find_order: 'Finds an order by its number.',
      mcp__till__findOrder: 'Looks up a sale.',
      get_order: 'Finds an order  by its number.',
    }),
  ).toEqual([
    'old_find deprecated mcp__shop__find_order',
    'mcp__till__findOrder same-name mcp__shop__find_order',
    'get_order same-description mcp__shop__find_order',
  ]);
});

test('similar wording, empty descriptions and an absent successor are no overlap', () => {
  expect(
    overlaps({
      list_orders: 'Lists the orders of a customer.',
      list_refunds: 'Lists the refunds of a customer.',
      a: '',
      b: '',
      old: 'Deprecated, use newer.',
    }),
  ).toEqual([]);
});
