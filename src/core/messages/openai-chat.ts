import { asObject, asObjects, asString, isObject, type JsonObject } from '../basics/json';
import { signedThinkingDraft } from './anthropic-content';
import { automaticCacheOf, marked } from './cache-markers';
import { framed, LAYER_OF_ROLE, textDraft, thinkingDraft, toolCallDraft, toolResultDrafts } from './drafts';
import { contentDrafts, definitionDrafts, optionsOf, roleNamed, splitSystem } from './openai-common';
import { readOpenAiBill } from './openai-usage';
import { rendererOf } from './rendering';
import type { Renderer, Role } from './rendering/renderer';
import type { ContentContext, SentDraft, Shape } from './shape';

const roleOf = ({ role }: JsonObject): Role => roleNamed(role);

function resultDrafts(message: JsonObject, context: ContentContext, renderer: Renderer): SentDraft[] {
  const name = asString(message.name);
  const parts = contentDrafts(message.content, 'toolResults', context, renderer);
  const drafts = toolResultDrafts(
    { id: asString(message.tool_call_id) || name, name, parts, isError: message.is_error === true },
    context,
    renderer,
  );
  const last = drafts.at(-1);
  if (last) last.marker = parts.findLast(({ marker }) => marker)?.marker;
  return drafts;
}

/** OpenAI returns no reasoning here. Gateways and other providers do, under these names. */
function reasoningDrafts(message: JsonObject): SentDraft[] {
  const blocks = asObjects(message.thinking_blocks);
  if (blocks.length > 0)
    return blocks.map((block) =>
      signedThinkingDraft(asString(block.thinking), asString(block.signature ?? block.data)),
    );
  const text = asString(message.reasoning_content ?? message.reasoning);
  return text ? [thinkingDraft(text, '')] : [];
}

function callDrafts(message: JsonObject, context: ContentContext, renderer: Renderer): SentDraft[] {
  const calls = isObject(message.function_call) ? [message.function_call] : asObjects(message.tool_calls);
  return calls.map((call) => {
    const fields = asObject(call.function ?? call.custom ?? call);
    const name = asString(fields.name);
    const given = fields.arguments ?? fields.input ?? fields.args;
    const input = isObject(given) ? given : asString(given);
    return toolCallDraft({ id: asString(call.id) || name, name, input }, context, renderer);
  });
}

function spokenDrafts(message: JsonObject, context: ContentContext, renderer: Renderer): SentDraft[] {
  const layer = LAYER_OF_ROLE[roleOf(message)];
  const drafts = [
    ...reasoningDrafts(message),
    ...contentDrafts(message.content || message.refusal, layer, context, renderer),
    ...callDrafts(message, context, renderer),
  ];
  const author = asString(message.name);
  if (author && drafts[0]?.text) drafts[0].rendered = `${author}\n${drafts[0].rendered ?? drafts[0].text}`;
  // An empty message still costs its framing.
  return drafts.length > 0 ? drafts : [textDraft('', layer)];
}

/** OpenAI's Chat Completions, in which many logs and gateways write requests to any model. */
export const openAiChat: Shape = {
  id: 'openai-chat',
  roleOf,
  request: (body) => ({
    tools: asObjects(body.tools ?? body.functions),
    ...splitSystem(asObjects(body.messages), roleOf),
    options: optionsOf(body, asObject(asObject(body.response_format).json_schema)),
    automaticCache: automaticCacheOf(body),
  }),
  response(body) {
    const { message } = asObject(asObjects(body.choices)[0]);
    return {
      id: asString(body.id),
      model: asString(body.model),
      messages: isObject(message) ? [{ ...message, role: 'assistant' }] : [],
      ...readOpenAiBill(body),
    };
  },
  messageDrafts(message, context) {
    const renderer = rendererOf('openai-chat', context.model);
    const role = roleOf(message);
    const drafts = (role === 'tool' ? resultDrafts : spokenDrafts)(message, context, renderer);
    return framed(marked(drafts, message), role, renderer);
  },
  toolDrafts: (tool, { model }) => definitionDrafts(tool, rendererOf('openai-chat', model)),
};
