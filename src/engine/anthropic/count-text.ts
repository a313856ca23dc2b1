import { PROBE_TEXT, textBody } from '../../core/formats/logs/countable';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import { traitsOf } from '../../core/providers/models';
import { countText } from '../../core/tokens/count';
import { AnthropicCounter } from './counter';
import { CountFailure, orEstimate } from './failures';

/** Line ends are taken as line feeds, as for prompt files, so that a text has one count however it was saved. */
function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export async function countOffline(text: string, model: string): Promise<CountResult> {
  return { model, ...(await countText(withLineFeeds(text), model)) };
}

/** The id that Anthropic's own API takes. Fails for another provider's model, whose text is not sent. */
export function anthropicModelId(model: string): string {
  const { provider, name } = traitsOf(model);
  if (provider === 'anthropic') return name;
  throw new CountFailure(
    `Anthropic counts only for Claude, and the model is ${model ? `"${model}"` : 'not named'}.`,
  );
}

export async function countWithAnthropic(
  text: string,
  model: string,
  access: AnthropicAccess,
  signal?: AbortSignal,
): Promise<CountResult> {
  const estimate = await countOffline(text, model);
  if (estimate.basis === 'counted') return estimate;
  return orEstimate(estimate, async () => {
    const tokens = await textTokens(text, new AnthropicCounter(access, signal), anthropicModelId(model));
    return { model, tokens, basis: 'counted' };
  });
}

/** The text alone: the framing of its message is measured and taken off. */
export async function textTokens(text: string, counter: AnthropicCounter, modelId: string): Promise<number> {
  if (text === '') return 0;
  const framingTokens = (await counter.count(textBody(PROBE_TEXT, modelId))) - 1;
  return (await counter.count(textBody(withLineFeeds(text), modelId))) - framingTokens;
}
