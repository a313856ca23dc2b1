import { activitiesOf } from '../../analysis/activity/actions';
import { saidIn, unusedTestOf } from '../../analysis/activity/output-use';
import { derived } from '../../analysis/derived';
import { mainThreadOf } from '../../analysis/replay/replay';
import { sum, tokensIn } from '../../basics/sums';
import { bodyOf } from '../../model/block';
import type { OutputUse } from '../../views/summary';
import type { Profile } from '../profile';

/** A guess at what can be read back in a moment: of results, and again of replies. */
const MOST_BYTES = 2_000_000;

/** Of the main thread. Null where it has no tool output, says too much to search, or its text is not to be had. */
export async function buildOutputUse({ analysis, textsOf }: Profile): Promise<OutputUse | null> {
  const main = mainThreadOf(analysis);
  const said = saidIn(main);
  if (sum(said.map(({ block }) => block.bytes)) > MOST_BYTES) return null;
  const results =
    derived(analysis, activitiesOf)[main.index]?.own.filter(({ block }) => block.kind === 'toolResult') ?? [];
  const step = Math.ceil(sum(results.map(({ block }) => block.bytes)) / MOST_BYTES) || 1;
  const chosen = results.filter((_, index) => index % step === 0);
  const texts = await textsOf(chosen.map(({ block }) => block));
  const judged = chosen.filter(({ block }) => texts.get(block));
  if (tokensIn(judged) === 0) return null;
  const isUnused = await unusedTestOf(said, textsOf);
  const used = judged.filter((item) => !isUnused(item, bodyOf(item.block, texts.get(item.block) ?? '')));
  return {
    share: tokensIn(used) / tokensIn(judged),
    judgedCount: judged.length,
    resultCount: results.length,
  };
}
