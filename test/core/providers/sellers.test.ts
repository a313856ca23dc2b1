import { expect, test } from 'vitest';
import { Catalogue } from '../../../src/core/providers/catalogue';
import { publicModelId } from '../../../src/core/providers/listings';
import { fastModeFactor, tierFactor } from '../../../src/core/providers/service-tiers';

const ratesOf = (model, overrides = {}) => new Catalogue(overrides).rates(model, Date.UTC(2027, 0, 4), 1000);
const priceOf = (model, overrides = {}) => {
  const rates = ratesOf(model, overrides);
  return (
    rates && `${rates.assumedFor.includes('inputTokens') ? '≈' : ''}${Number((rates.input * 1e6).toFixed(3))}`
  );
};

test.each([
  ['claude-sonnet-4-6', '3'],
  ['litellm_proxy/anthropic/claude-sonnet-4-6', '3'],
  ['anthropic/claude-4.6-sonnet-20260217', '3'],
  ['openrouter/anthropic/claude-sonnet-4.6', '3'],
  ['vertex_ai/claude-sonnet-4-5@20250929', '3'],
  ['acme/claude-sonnet-4-6', '≈3'],
  ['global.anthropic.claude-sonnet-4-6', '3'],
  ['us.anthropic.claude-sonnet-4-6[1m]', '3.3'],
  ['bedrock/converse/eu.anthropic.claude-sonnet-4-5-20250929-v1:0', '3.3'],
  ['arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-sonnet-4-6', '3.3'],
  ['us.anthropic.claude-sonnet-4-20250514-v1:0', '3'],
  ['us.anthropic.claude-sonnet-5-6', '≈2.2'],
  ['global.anthropic.claude-sonnet-5-6', '≈2'],
  ['us.amazon.nova-pro-v1:0', '0.8'],
  ['openai.gpt-5.5', '5.5'],
  ['azure/gpt-5.4', '2.5'],
  ['models/gemini-2.5-pro', '1.25'],
  ['zai/glm-5.2', '1.4'],
  ['groq/openai/gpt-oss-120b', '0.15'],
  ['qwen/qwen3-coder:free', '0'],
  ['deepseek/deepseek-r1:free', '0'],
  ['openai/gpt-5.4:nitro', '≈2.5'],
  ['openai/gpt-5.4:batch', '≈1.25'],
  ['ollama/deepseek-r1', null],
  ['acme/house-model', null],
])('%s costs %s a million, in an export too', (model, price) => {
  expect([priceOf(model), priceOf(publicModelId(model))]).toEqual([price, price]);
  expect(publicModelId(model)).not.toMatch(/acme|123456789012/);
});

test("the user's price for a whole id holds for that seller, and is not assumed", () => {
  const own = { 'acme/glm-5.2': { input: 1 }, 'zai/glm-5.2': { input: 2 } };
  expect([priceOf('acme/glm-5.2', own), priceOf('zai/glm-5.2', own)]).toEqual(['1', '2']);
});

test("an hour's write that a seller does not list is assumed at twice the input", () => {
  const { longCacheWrite, assumedFor } = ratesOf('openrouter/anthropic/claude-sonnet-4.6');
  expect([longCacheWrite * 1e6, assumedFor]).toEqual([expect.closeTo(6), ['longCacheWriteTokens']]);
});

test('a multiplier that is not published for the model is assumed', () => {
  expect(fastModeFactor('claude-opus-5-5')).toEqual({ priceFactor: 2, isFactorAssumed: false });
  expect(fastModeFactor('claude-opus-5-6')).toEqual({ priceFactor: 2, isFactorAssumed: true });
  expect(tierFactor('gemini-2.5-pro', 'priority')).toEqual({ priceFactor: 1.8, isFactorAssumed: true });
  expect(tierFactor('gpt-5.4', 'scale')).toEqual({ priceFactor: 1, isFactorAssumed: true });
});
