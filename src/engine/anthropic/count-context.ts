import { sum } from '../../core/basics/sums';
import { countPlan } from '../../core/formats/logs/countable';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import type { LayerTokens } from '../../core/model/layers';
import type { Item } from '../../core/prompts/context';
import { batchesOf, countKeyOf } from '../../core/prompts/counts';
import { traitsOf } from '../../core/providers/models';
import type { PromptProfile } from '../../core/report/prompts/prompt-profile';
import { anthropicModelId, textTokens } from './count-text';
import { AnthropicCounter } from './counter';
import { orEstimate } from './failures';

interface CountOptions {
  signal?: AbortSignal;
  /** Takes the count of each source. */
  counts?: Map<string, number>;
  /** Counted too, though they are not in the total. */
  others?: Item[];
}

/** Has Anthropic count, source by source, the context that a prompt file is part of. */
export async function countContext(
  { items, budget: { model, tokens, basis } }: PromptProfile,
  access: AnthropicAccess,
  { signal, counts, others = [] }: CountOptions,
): Promise<CountResult> {
  const estimate: CountResult = { model, tokens, basis: basis === 'counted' ? 'counted' : 'estimated' };
  if (estimate.basis === 'counted' && traitsOf(model).provider !== 'anthropic') return estimate;
  return orEstimate(estimate, async () => {
    const [counter, id] = [new AnthropicCounter(access, signal), anthropicModelId(model)];
    const count = async (batch: Item[]): Promise<number> => {
      const texts = batch.flatMap(({ kind, text }) => (kind === 'toolDefinition' ? [] : text));
      const own = (await textTokens(texts.join(''), counter, id)) + (await toolTokens(batch, counter, id));
      counts?.set(countKeyOf(batch, model), own);
      return own;
    };
    const layers: LayerTokens = {};
    for (const batch of batchesOf(items)) {
      const layer = batch[0]?.layer ?? 'memory';
      layers[layer] = (layers[layer] ?? 0) + (await count(batch));
    }
    for (const batch of batchesOf(others)) await count(batch);
    return { model, tokens: sum(Object.values(layers)), basis: 'counted', layers };
  });
}

/** With Anthropic's tool preamble, which no count can leave out. */
async function toolTokens(items: Item[], counter: AnthropicCounter, model: string): Promise<number> {
  const tools = items.flatMap(({ kind, text }) =>
    kind === 'toolDefinition' && text ? [JSON.parse(text) as unknown] : [],
  );
  if (tools.length === 0) return 0;
  const { bare, withTools } = countPlan({ tools }, model);
  const bareTokens = await counter.count(bare);
  return (await counter.count(withTools)) - bareTokens;
}
