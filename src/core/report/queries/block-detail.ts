import { finalCallOf, firstCallOf } from '../../analysis/activity/actions';
import { callsCarrying, windowOf } from '../../analysis/window';
import type { BlockDetail } from '../../views/inspector';
import type { QueryParams } from '../../views/queries';
import { searchPattern } from '../../basics/search-pattern';
import { sum } from '../../basics/sums';
import { basisOf } from './block-view';
import { factsAt } from './call-view';
import type { Profile } from '../profile';

const PAGE_CHARS = 50_000;

/** Null for a block that this thread never carried. */
export async function buildBlockDetail(
  profile: Profile,
  { at, blockId, search, charOffset }: QueryParams<'block'>,
): Promise<BlockDetail | null> {
  const { thread, facts } = factsAt(profile.analysis, at);
  // A change of tokenizer, or a silent loss, gives a block a second size.
  const lives = thread.carried.filter(({ block }) => block.id === blockId);
  const [first] = lives;
  const last = lives.at(-1);
  if (!first || !last) return null;
  const { block } = first;
  const { tokens } = windowOf(facts).find(({ carried }) => carried?.block === block) ?? last;
  const text = (await profile.textsOf([block])).get(block);
  const endCall = finalCallOf(last) + 1;
  return {
    id: block.id,
    layer: block.layer,
    label: block.label,
    file: block.source.file,
    line: block.source.line,
    tokens,
    basis: basisOf(block, tokens),
    bytes: block.bytes,
    carryCostUsd: facts.rates && sum(lives.map(({ costUsd }) => costUsd)),
    callCount: sum(lives.map(callsCarrying)),
    enteredAtCall: firstCallOf(first),
    leftAtCall: endCall < thread.calls.length ? endCall : null,
    text: text === undefined ? null : pageOf(text, charOffset ?? firstMatch(text, search.trim())),
  };
}

function firstMatch(text: string, search: string): number {
  return search === '' ? 0 : Math.max(0, text.search(searchPattern(search)));
}

function pageOf(text: string, heldCharOffset: number): BlockDetail['text'] {
  const charOffset = Math.max(0, Math.floor(heldCharOffset / PAGE_CHARS) * PAGE_CHARS);
  return { page: text.slice(charOffset, charOffset + PAGE_CHARS), charOffset, totalChars: text.length };
}
