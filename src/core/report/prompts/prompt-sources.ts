import { tokensIn } from '../../basics/sums';
import type { LayerTokens } from '../../model/layers';
import { entryAt, type Item } from '../../prompts/context';
import { batchesOf, sizeOf, withCounts, type Counts } from '../../prompts/counts';
import type { Sizer } from '../../prompts/sizer';
import type { BudgetSource, ClientShare } from '../../views/prompts';

/** What a client really sent when it started. */
export interface FirstCall {
  file: string;
  layers: LayerTokens;
  /** Some clients log their instruction files, and others only bill them. */
  hasInstructionFiles: boolean;
}

/** As many as a row of the panel opens to. */
const MOST_LISTED = 8;

export function sourcesOf(items: Item[], sizer: Sizer, counts: Counts): BudgetSource[] {
  return batchesOf(items).flatMap((batch) => {
    const entries = withCounts(batch, sizer, counts).map(({ at, label, tokens }) =>
      entryAt(at, label.replace(/^.* › |^Listing: /, ''), tokens),
    );
    const [first] = entries;
    const largest = entries.toSorted((a, b) => (b.tokens ?? 0) - (a.tokens ?? 0)).slice(0, MOST_LISTED);
    return first && batch[0]
      ? {
          ...batch[0].source,
          layer: batch[0].layer,
          ...sizeOf(batch, sizer, counts),
          file: first.file,
          line: first.line,
          largest,
        }
      : [];
  });
}

/** What the call held ahead of the conversation, less what the budget already shows of that. */
export function clientShareOf(
  { file, layers, hasInstructionFiles }: FirstCall,
  items: Item[],
): ClientShare | null {
  const { system = 0, tools = 0, unrecorded = 0 } = layers;
  const shownTokens = (kind: BudgetSource['kind']): number =>
    tokensIn(items.filter(({ source }) => source.kind === kind));
  const fileTokens = hasInstructionFiles ? 0 : shownTokens('file');
  const tokens = system + tools + unrecorded - fileTokens - shownTokens('server');
  return tokens > 0 ? { file, tokens } : null;
}
