import type { CallFacts } from '../../analysis/facts';
import { serverOf } from '../../agents/tools';
import { groupBy } from '../../basics/group';
import type {
  BlockGrouping,
  BlockListParams,
  BlockOrder,
  BlockPage,
  BlockRow,
  GroupRow,
} from '../../views/inspector';
import { LAYER_WORDS } from '../../model/layers';
import { sumUsd, tokensIn } from '../../basics/sums';
import { blockViewOf } from './block-view';
import { factsAt } from './call-view';
import { listedBlocks, type ListedBlock } from './listed-blocks';
import type { Profile } from '../profile';
import { blocksHolding } from './search';

const PAGE_ROWS = 300;

const GROUP_NAMES: Record<Exclude<BlockGrouping, 'none'>, (placed: ListedBlock) => string> = {
  layer: ({ layer }) => LAYER_WORDS[layer].name,
  tool: ({ carried }) => carried?.block.toolName || 'No tool',
  server: ({ carried }) =>
    carried?.block.toolName ? (serverOf(carried.block.toolName) ?? 'Built-in tools') : 'No tool',
  file: ({ carried }) => carried?.block.path || 'No file',
};

type Ranked = Pick<GroupRow, 'tokens' | 'carryCostUsd'>;

const ORDERS: Record<BlockOrder, (a: Ranked, b: Ranked) => number> = {
  position: () => 0,
  size: (a, b) => b.tokens - a.tokens,
  cost: (a, b) => (b.carryCostUsd ?? 0) - (a.carryCostUsd ?? 0) || b.tokens - a.tokens,
};

/** One page of blocks, searched, grouped and ranked. */
export async function buildBlockPage(profile: Profile, params: BlockListParams): Promise<BlockPage> {
  const { at, scope = 'call', order, grouping, blockId } = params;
  const { thread, facts } = factsAt(profile.analysis, at);
  const window = await search(profile, listedBlocks(thread, facts, scope), params.search);
  const rows =
    grouping === 'none'
      ? window.map((placed) => rowOf(placed, facts)).sort(ORDERS[order])
      : groupedRows(window, facts, GROUP_NAMES[grouping], params);
  const firstRow = Math.max(0, Math.min(params.firstRow, rows.length - PAGE_ROWS));
  return {
    at,
    scope,
    rowCount: rows.length,
    firstRow,
    rows: rows.slice(firstRow, firstRow + PAGE_ROWS),
    blockCount: window.length,
    tokens: tokensIn(window),
    selectedRow: blockId === null ? -1 : rows.findIndex((row) => !row.isGroup && row.id === blockId),
  };
}

async function search(profile: Profile, window: ListedBlock[], wanted: string): Promise<ListedBlock[]> {
  if (wanted.trim() === '') return window;
  const blocks = window.flatMap(({ carried }) => carried?.block ?? []);
  const found = await blocksHolding(profile, blocks, wanted.trim());
  return window.filter(({ carried }) => carried && found.has(carried.block));
}

function rowOf(placed: ListedBlock, facts: CallFacts): BlockRow {
  const { carried } = placed;
  const outcome: BlockRow['outcome'] = carried?.block.isError
    ? 'error'
    : carried?.block.kind === 'toolResult'
      ? 'result'
      : null;
  // A spread here would take most of the time of a long window's page.
  return Object.assign(blockViewOf(placed, facts), {
    isGroup: false as const,
    carryCostUsd: placed.carryCostUsd,
    outcome,
  });
}

function groupedRows(
  window: ListedBlock[],
  facts: CallFacts,
  nameOf: (placed: ListedBlock) => string,
  { order, openGroups, blockId }: BlockListParams,
): (BlockRow | GroupRow)[] {
  const groups = [...groupBy(window, nameOf)].map(([label, members]) => {
    const rows = members.map((placed) => rowOf(placed, facts));
    const isOpen = openGroups.includes(label) || (blockId !== null && rows.some(({ id }) => id === blockId));
    return { head: groupRow(label, rows, isOpen), rows };
  });
  return groups
    .sort((a, b) => ORDERS[order](a.head, b.head))
    .flatMap(({ head, rows }) => [head, ...(head.isOpen ? rows.sort(ORDERS[order]) : [])]);
}

function groupRow(label: string, rows: BlockRow[], isOpen: boolean): GroupRow {
  const layer = rows[0]?.layer ?? null;
  return {
    isGroup: true,
    label,
    layer: rows.every((row) => row.layer === layer) ? layer : null,
    blockCount: rows.length,
    tokens: tokensIn(rows),
    basis: rows.every(({ basis }) => basis === 'counted') ? 'counted' : 'estimated',
    carryCostUsd: sumUsd(rows.map(({ carryCostUsd }) => carryCostUsd)),
    isOpen,
  };
}
