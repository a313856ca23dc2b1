import { asObject, asObjects, asString, asTimeMs, decoded, type JsonObject } from '../../basics/json';
import { readAiSdkUsage } from '../../messages/frameworks/ai-sdk';
import { replyIn, requestIn } from '../../messages/frameworks/bodies';
import { mergeReplies, mergeRequests, type Dialect } from './span';
import { defineSpanFormat } from './span-format';

// From src/db.ts and src/middleware.ts in @ai-sdk/devtools 1.0.22. A step holds its fields as JSON text.

/** A streamed step keeps each kind of part in a list of its own. */
function replyPartsOf({ content, reasoningParts, textParts, toolCalls }: JsonObject): JsonObject[] {
  const typed = (parts: unknown, type: string): JsonObject[] =>
    asObjects(parts).map((part) => ({ ...part, type }));
  const streamed = [
    ...typed(reasoningParts, 'reasoning'),
    ...typed(textParts, 'text'),
    ...typed(toolCalls, 'tool-call'),
  ];
  // The results of tools are listed with the calls, and are no part of the reply.
  return content
    ? asObjects(content).filter(({ type }) => !/^tool-(result|error)$/.test(asString(type)))
    : streamed;
}

const dialect: Dialect = {
  isSpan: (value) => typeof value.run_id === 'string' && 'step_number' in value && 'model_id' in value,
  spanOf: (step) => ({
    id: asString(step.id),
    parentId: asString(step.run_id),
    traceId: asString(step.run_id),
    sessionId: '',
    name: asString(step.model_id),
    startMs: asTimeMs(step.started_at),
    kind: 'model',
    hasFailed: Boolean(step.error),
  }),
  callOf(step) {
    const output = asObject(decoded(step.output));
    const content = replyPartsOf(output);
    const told = {
      id: asString(asObject(output.response).id),
      model: asString(step.model_id),
      messages: content.length > 0 ? [{ role: 'assistant', content }] : [],
      ...readAiSdkUsage(decoded(step.usage), output.providerMetadata),
    };
    // The provider's own bodies have its cache markers and its whole bill. Not every step has them.
    const sent = requestIn(step.raw_request);
    const received = step.type === 'generate' ? replyIn(asObject(decoded(step.raw_response))) : {};
    const request = sent.messages.length > 0 ? sent : requestIn(step.input);
    return {
      request: mergeRequests([request, { model: step.model_id, messages: [], tools: [] }]),
      reply: mergeReplies([received, told]),
    };
  },
  noCallProblem: 'It holds no step.',
};

/** The `.devtools/generations.json` that the AI SDK's DevTools write. */
export const aiSdkDevTools = defineSpanFormat(dialect, { id: 'ai-sdk-devtools', name: 'AI SDK DevTools' });
