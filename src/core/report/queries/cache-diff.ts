import { comparedCall, differencesAt } from '../../analysis/cache/breaks';
import { compareBlocks, withCallIds } from '../../analysis/cache/text-change';
import type { CallFacts, ThreadFacts } from '../../analysis/facts';
import type { Block } from '../../model/block';
import type { Difference } from '../../model/cache';
import type { CacheDiff, DiffPiece, DiffSide } from '../../views/cache';
import { blocksOf } from '../../model/chain';
import { excerptDiff } from './excerpt-diff';
import type { Profile } from '../profile';

/** Null on the side that lacks the block. */
type Versions = [string | null, string | null];

/** Null where the call has no break, or the trace records no difference for it. */
export async function buildCacheDiff(
  profile: Profile,
  { thread, facts }: { thread: ThreadFacts; facts: CallFacts },
): Promise<CacheDiff | null> {
  const [difference] = differencesAt(thread.calls, facts);
  const earlier = comparedCall(thread.calls, facts);
  if (!difference || !earlier) return null;
  const { before, after } = difference;
  const texts = await profile.textsOf([before ?? [], after ?? []].flat());
  const versions = versionsOf(difference, texts, [earlier, facts]);
  const [change = null] = compareBlocks(difference, texts);
  const [was, is] = excerptDiff(versions?.[0] ?? '', versions?.[1] ?? '');
  return {
    kind:
      change && change.kind !== 'text' && difference.kind !== 'block-cleared' ? change.kind : difference.kind,
    tokenOffset: difference.tokenOffset,
    position: change && { charOffset: change.charOffset, line: change.line, column: change.column },
    hasTexts: versions !== undefined,
    before: sideOf(earlier, before, versions?.[0] === null ? null : was),
    after: sideOf(facts, after, versions?.[1] === null ? null : is),
  };
}

function sideOf({ call, index }: CallFacts, block: Block | null, pieces: DiffPiece[] | null): DiffSide {
  const isFromEarlierRequest = call.repeatsRequest && block?.source.byteOffset !== call.source.byteOffset;
  const { file, line } = block && !isFromEarlierRequest ? block.source : call.source;
  return { file, line, blockId: block?.id, call: index, pieces };
}

function versionsOf(
  { kind, value, before, after }: Difference,
  texts: Map<Block, string>,
  calls: [CallFacts, CallFacts],
): Versions | undefined {
  if (value)
    return [value.before, value.after].map((text) => `${value.name}: ${text ?? '(default)'}`) as Versions;
  if (kind === 'tools-reordered') return calls.map(toolNames) as Versions;
  const [was, is] = [before, after].map((block) => block && texts.get(block));
  if (was === undefined || is === undefined) return undefined;
  if (before && after) return withCallIds([before, was ?? ''], [after, is ?? '']);
  // Hidden thinking has no text, so its label stands in.
  return [before && (was || `[${before.label}]`), after && (is || `[${after.label}]`)];
}

function toolNames({ call }: CallFacts): string {
  return blocksOf(call.preamble)
    .flatMap(({ kind, label }) => (kind === 'toolDefinition' ? label : []))
    .join('\n');
}
