import type { BreakCause, StatedMiss } from '../model/cache';
import { sameInAll } from '../model/tokens';
import { ADDED_TOOLS_TOKENS, encryptedTokens } from '../providers/openai-framing';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../basics/json';
import { automaticCacheOf } from './cache-markers';
import {
  addFraming,
  framed,
  LAYER_OF_ROLE,
  thinkingDraft,
  toolCallDraft,
  toolResultDrafts,
  unknownDraft,
} from './drafts';
import { contentDrafts, definitionDrafts, optionsOf, roleNamed, splitSystem } from './openai-common';
import { readOpenAiBill } from './openai-usage';
import { rendererOf } from './rendering';
import type { Renderer, Role } from './rendering/renderer';
import type { ContentContext, SentDraft, Shape } from './shape';

// OpenAI's prompt-caching guide, as of 2027-01-02.
const STATED_CAUSES = new Map<string, BreakCause>([
  ['model_changed', 'model-changed'],
  ['tools_changed', 'tools-changed'],
  ['input_changed', 'history-edited'],
  ['context_compacted', 'compaction'],
  ['prompt_cache_key_changed', 'settings-changed'],
  ['text_format_changed', 'settings-changed'],
  ['reasoning_effort_changed', 'settings-changed'],
  ['verbosity_changed', 'settings-changed'],
  ['service_tier_changed', 'settings-changed'],
]);

function roleOf(item: JsonObject): Role {
  const type = asString(item.type);
  if (type.endsWith('_output')) return 'tool';
  if (type === 'reasoning' || type.endsWith('_call')) return 'assistant';
  return type === 'additional_tools' || type === 'configuration_update' ? 'system' : roleNamed(item.role);
}

function itemDrafts(item: JsonObject, context: ContentContext, renderer: Renderer): SentDraft[] {
  const type = asString(item.type);
  const layer = LAYER_OF_ROLE[roleOf(item)];
  if (type === 'reasoning') return [reasoningDraft(item)];
  if (type.startsWith('compaction')) return [compactionDraft(item)];
  if (type === 'additional_tools' || type === 'tool_search_output') {
    const drafts = asObjects(item.tools).flatMap((tool) => definitionDrafts(tool, renderer));
    if (drafts[0] && type === 'additional_tools') addFraming(drafts[0], sameInAll(ADDED_TOOLS_TOKENS));
    // A search returns deferred tools, and so loads them.
    return type === 'additional_tools' ? drafts : drafts.map((draft) => ({ ...draft, isDeferred: false }));
  }
  if (type.endsWith('_call')) return [callDraft(item, context, renderer)];
  if (type.endsWith('_output')) return resultDrafts(item, context, renderer);
  if (item.content !== undefined) return contentDrafts(item.content, layer, context, renderer);
  return [{ ...unknownDraft(item, type, layer), isSizeUnknown: type === 'item_reference' }];
}

/** A summary is not what is sent again: the encrypted reasoning is. */
function reasoningDraft(item: JsonObject): SentDraft {
  const texts = (parts: unknown): string =>
    asObjects(parts)
      .map(({ text }) => asString(text))
      .join('\n');
  const opaque = asString(item.encrypted_content) || asString(item.id);
  const whole = texts(item.content);
  const size = whole || !item.encrypted_content ? undefined : sameInAll(encryptedTokens(opaque));
  return Object.assign(thinkingDraft(whole || texts(item.summary), opaque), {
    size,
    isSizeUnknown: whole === '',
  });
}

function compactionDraft(item: JsonObject): SentDraft {
  const opaque = asString(item.encrypted_content);
  return {
    layer: 'summary',
    kind: 'text',
    label: 'Encrypted summary',
    text: '',
    opaque,
    isSizeUnknown: true,
  };
}

function callDraft(item: JsonObject, context: ContentContext, renderer: Renderer): SentDraft {
  const name = asString(item.name) || asString(item.type).replace(/_call$/, '');
  const given = item.arguments ?? item.input ?? item.action ?? item.operation ?? item.code;
  const input = isObject(given) ? given : asString(given);
  const namespace = asString(item.namespace);
  return toolCallDraft({ id: asString(item.call_id ?? item.id), name, input, namespace }, context, renderer);
}

function resultDrafts(item: JsonObject, context: ContentContext, renderer: Renderer): SentDraft[] {
  const { output } = item;
  const parts = contentDrafts(asObject(output).type ? [output] : output, 'toolResults', context, renderer);
  return toolResultDrafts({ id: asString(item.call_id ?? item.id), parts }, context, renderer);
}

function statedMissOf(body: JsonObject): StatedMiss | undefined {
  const diagnostics = asObject(body.prompt_cache_diagnostics);
  const words = asString(asObject(diagnostics.cache_miss ?? diagnostics).reason);
  return words ? { cause: STATED_CAUSES.get(words) ?? null, words } : undefined;
}

/** OpenAI's Responses API. */
export const openAiResponses: Shape = {
  id: 'openai-responses',
  roleOf,
  request(body) {
    const { input, instructions } = body;
    const items = typeof input === 'string' ? [{ role: 'user', content: input }] : asObjects(input);
    const previousId = asString(body.previous_response_id) || undefined;
    const { system, messages } = previousId ? { system: [], messages: items } : splitSystem(items, roleOf);
    return {
      tools: asObjects(body.tools),
      system: instructions ? [{ role: 'system', content: instructions }, ...system] : system,
      messages,
      options: optionsOf(body, asObject(asObject(body.text).format)),
      automaticCache: automaticCacheOf(body),
      previousId,
      hasServerContent: Boolean(body.conversation ?? body.prompt),
    };
  },
  response: (body) => ({
    id: asString(body.id),
    model: asString(body.model),
    messages: asObjects(body.output),
    ...readOpenAiBill(body),
    statedMiss: statedMissOf(body),
  }),
  messageDrafts(item, context) {
    const renderer = rendererOf('openai-responses', context.model);
    return framed(itemDrafts(item, context, renderer), roleOf(item), renderer);
  },
  toolDrafts: (tool, { model }) => definitionDrafts(tool, rendererOf('openai-responses', model)),
};
