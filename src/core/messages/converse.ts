import { asNumber, asObject, asObjects, asString, isObject, type JsonObject } from '../basics/json';
import { anthropic } from './anthropic';
import { chatMessages, chatTool } from './frameworks/messages';
import { openAiChat } from './openai-chat';
import type { ResponseBill, Shape } from './shape';
import { usageOf } from './usage';

const OWN_PARTS = ['text', 'toolUse', 'toolResult', 'image', 'document', 'cachePoint', 'reasoningContent'];
const TOOL_CHOICES = ['any', 'tool'];

/** Its parts have no `type`: each is an object with one key, which names its kind. */
export function isConverse({ messages, toolConfig, inferenceConfig, modelId }: JsonObject): boolean {
  const [part] = asObjects(asObjects(messages)[0]?.content);
  const hasOwnPart = part !== undefined && !part.type && OWN_PARTS.some((key) => key in part);
  return hasOwnPart || Boolean(toolConfig ?? inferenceConfig ?? modelId);
}

/** The input leaves the cache out, as the total shows where there is one. */
function readConverseUsage(value: unknown): ResponseBill {
  const counts = asObject(value);
  const isWhole = Number(counts.inputTokens) + Number(counts.outputTokens) === asNumber(counts.totalTokens);
  const named = {
    input: counts.inputTokens,
    output: counts.outputTokens,
    total: counts.totalTokens,
    cacheRead: counts.cacheReadInputTokens ?? 0,
    cacheWrite: counts.cacheWriteInputTokens,
    longCacheWrite: asObjects(counts.cacheDetails).find(({ ttl }) => ttl === '1h')?.inputTokens,
  };
  return usageOf(named, { cache: !isWhole });
}

/** Bedrock's Converse API. Frameworks write its messages too, so `frameworks/messages.ts` reads their parts. */
export const converse: Shape = {
  ...openAiChat,
  request(body) {
    const { tools, toolChoice } = asObject(body.toolConfig);
    const type = TOOL_CHOICES.find((name) => isObject(asObject(toolChoice)[name]));
    const tool_choice = { type, ...asObject(asObject(toolChoice).tool) };
    const listed = asObjects(tools);
    return {
      ...anthropic.request({ ...asObject(body.additionalModelRequestFields), tool_choice }),
      // A cache point is an item of its own, after what it marks.
      tools: listed.flatMap<JsonObject>((tool, index) => {
        const marker = listed[index + 1]?.cachePoint;
        return tool.cachePoint ? [] : marker ? { ...tool, cache_control: marker } : tool;
      }),
      system: asObjects(body.system).length > 0 ? [{ role: 'system', content: body.system }] : [],
      messages: asObjects(body.messages),
    };
  },
  response(body) {
    const { message } = asObject(body.output);
    return {
      id: asString(asObject(body.$metadata).requestId ?? asObject(body.ResponseMetadata).RequestId),
      model: '',
      messages: isObject(message) ? [{ ...message, role: 'assistant' }] : [],
      ...readConverseUsage(body.usage),
      serviceTier: asString(asObject(body.serviceTier).type) || undefined,
    };
  },
  messageDrafts: (message, context) =>
    chatMessages(message).flatMap((chat) => openAiChat.messageDrafts(chat, context)),
  toolDrafts: (tool, context) => openAiChat.toolDrafts(chatTool(tool), context),
};
