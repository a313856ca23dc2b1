import type { Block } from '../../model/block';
import { blocksOf } from '../../model/chain';
import type { CountResult } from '../../views/counting';
import type { Call, Trace } from '../../model/trace';
import { traitsOf } from '../../providers/models';
import { apportion } from '../../basics/apportion';

export type SectionTokens = NonNullable<CountResult['sections']>;

/** Shares each section of a provider's count among its blocks, by their estimates. */
export function applyCount(trace: Trace, call: Call, sections: SectionTokens, isComplete: boolean): void {
  const { vocabulary } = traitsOf(call.model);
  const resize = (blocks: Block[], tokens: number): void => {
    const sizes = apportion(
      tokens,
      blocks.map(({ size }) => Math.max(1, Math.round(size[vocabulary]))),
    );
    blocks.forEach((block, index) => (block.size = { ...block.size, [vocabulary]: sizes[index] ?? 0 }));
  };
  const preamble = blocksOf(call.preamble);
  resize(
    preamble.filter(({ layer }) => layer === 'tools'),
    sections.tools,
  );
  resize(
    preamble.filter(({ layer }) => layer !== 'tools'),
    sections.system,
  );
  resize(blocksOf(call.history), sections.messages);
  // Calls share blocks, so an earlier count may no longer be what its blocks add up to.
  for (const other of trace.threads.flatMap(({ calls }) => calls))
    if (other.isCounted) other.isCounted = false;
  call.isCounted = isComplete;
}
