import type { Analysis } from '../../core/analysis/facts';
import { groupBy } from '../../core/basics/group';
import { countPlan } from '../../core/formats/logs/countable';
import type { Block } from '../../core/model/block';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import { InputError } from '../../core/basics/input-error';
import type { LayerTokens } from '../../core/model/layers';
import { anthropicModelId, textTokens } from './count-text';
import { AnthropicCounter } from './counter';
import { orEstimate } from './failures';

/** Has Anthropic count, layer by layer, the context that a prompt file is part of. */
export async function countContext(
  { trace, threads }: Analysis,
  access: AnthropicAccess,
  signal?: AbortSignal,
): Promise<CountResult> {
  const facts = threads[0]?.calls[0];
  if (!facts) throw new InputError(`${trace.file}: no prompt was found in it.`);
  const { model } = facts.call;
  const estimate: CountResult = {
    model,
    tokens: facts.inputTokens,
    basis: facts.basis === 'counted' ? 'counted' : 'estimated',
  };
  if (estimate.basis === 'counted') return estimate;
  return orEstimate(estimate, async () => {
    const [counter, id] = [new AnthropicCounter(access, signal), anthropicModelId(model)];
    const layers: LayerTokens = {};
    for (const [layer, blocks] of groupBy(trace.blocks, (block) => block.layer)) {
      const texts = blocks.flatMap(({ kind, text = '' }) => (kind === 'toolDefinition' ? [] : text));
      layers[layer] =
        (await textTokens(texts.join(''), counter, id)) + (await toolTokens(blocks, counter, id));
    }
    return {
      model,
      tokens: Object.values(layers).reduce((sum, tokens) => sum + tokens, 0),
      basis: 'counted',
      layers,
    };
  });
}

/** With Anthropic's tool preamble, which no count can leave out. */
async function toolTokens(blocks: Block[], counter: AnthropicCounter, model: string): Promise<number> {
  const tools = blocks.flatMap(({ kind, text }) =>
    kind === 'toolDefinition' && text ? [JSON.parse(text) as unknown] : [],
  );
  if (tools.length === 0) return 0;
  const { bare, withTools } = countPlan({ tools }, model);
  const bareTokens = await counter.count(bare);
  return (await counter.count(withTools)) - bareTokens;
}
