import { asObject, decoded, type JsonObject } from '../../basics/json';
import { readAiSdkUsage } from '../../messages/frameworks/ai-sdk';
import { toolsIn } from '../../messages/frameworks/bodies';
import type { ResponseBill } from '../../messages/shape';
import type { Attributes } from './attributes';

// The attributes that Vercel's AI SDK adds to those of the GenAI conventions.

export function aiSdkBill(attributes: Attributes): ResponseBill {
  const count = (name: string): unknown => attributes.get(`ai.usage.${name}`);
  const metadata = attributes.get('ai.response.providerMetadata');
  const details = ['cacheReadTokens', 'cacheWriteTokens'].map((name) => [
    name,
    count(`inputTokenDetails.${name}`),
  ]);
  const counts = {
    inputTokens: count('inputTokens') ?? count('promptTokens'),
    outputTokens: count('outputTokens') ?? count('completionTokens'),
    inputTokenDetails: Object.fromEntries(details.filter(([, tokens]) => tokens !== undefined)) as JsonObject,
    cachedInputTokens:
      count('cachedInputTokens') ?? asObject(asObject(decoded(metadata)).openai).cachedPromptTokens,
    reasoningTokens: count('outputTokenDetails.reasoningTokens') ?? count('reasoningTokens'),
  };
  return readAiSdkUsage(counts, metadata);
}

export function aiSdkReply(attributes: Attributes): JsonObject[] {
  const text = attributes.get('ai.response.text');
  const calls = toolsIn(attributes.get('ai.response.toolCalls')).map((call) => ({
    ...call,
    type: 'tool-call',
  }));
  const content = [...(text ? [{ type: 'text', text }] : []), ...calls];
  return content.length > 0 ? [{ content }] : [];
}
