import { concatMap } from '../basics/concat-map';
import { asCount, asObject, asObjects, asString, asText, isObject, type JsonObject } from '../basics/json';
import { traitsOf } from '../providers/models';
import { draftsOfPart, toolDefinitionDraft } from './anthropic-content';
import { readAnthropicBill, readStatedMiss } from './anthropic-usage';
import { automaticCacheOf, marked } from './cache-markers';
import { framed, LAYER_OF_ROLE, partsOf } from './drafts';
import { rendererOf } from './rendering';
import type { Options, Role } from './rendering/renderer';
import type { Shape } from './shape';

/** Claude Code sends this line as a system block. It changes with every request. Only Anthropic takes it out of the prompt. */
const BILLING_LINE = 'x-anthropic-billing-header:';

function roleOf({ role }: JsonObject): Role {
  return role === 'assistant' || role === 'system' ? role : 'user';
}

function optionsOf(body: JsonObject): Options {
  const { type, name } = asObject(body.tool_choice);
  const { schema } = asObject(asObject(body.output_config).format ?? body.output_format);
  return {
    toolChoice:
      type === 'tool' ? { name: asString(name) } : type === 'any' || type === 'none' ? type : 'auto',
    outputSchema: isObject(schema) ? { name: '', schema } : undefined,
    thinking: asString(asObject(body.thinking).type) || undefined,
    // The beta is mostly a header, which a body does not show. Agents that manage their context send it.
    interleavesThinking:
      'context_management' in body ||
      asText(body.betas ?? body.anthropic_beta).includes('interleaved-thinking'),
  };
}

/** Anthropic's Messages API. */
export const anthropic: Shape = {
  id: 'anthropic',
  roleOf,
  request(body) {
    // A body for Bedrock or Vertex names no model.
    const isForClaude = !body.model || traitsOf(asString(body.model)).provider === 'anthropic';
    const system = partsOf(body.system).filter(
      ({ text }) => text && !(isForClaude && asString(text).startsWith(BILLING_LINE)),
    );
    return {
      tools: asObjects(body.tools),
      system: system.length > 0 ? [{ role: 'system', content: system }] : [],
      messages: asObjects(body.messages),
      options: optionsOf(body),
      automaticCache: automaticCacheOf(body),
      previousId: asString(asObject(body.thread).previous_message_id) || undefined,
      isPreambleHeld: isObject(body.thread),
      hasServerContent: asObjects(body.mcp_servers).length > 0,
    };
  },
  response: (body) => ({
    id: asString(body.id),
    model: asString(body.model),
    messages: body.content ? [{ role: 'assistant', content: body.content }] : [],
    ...readAnthropicBill(body, asString(body.model)),
    statedMiss: readStatedMiss(body),
    thinkingTokens: asCount(asObject(asObject(body.usage).output_tokens_details).thinking_tokens),
  }),
  messageDrafts(message, context) {
    const role = roleOf(message);
    const drafts = concatMap(partsOf(message.content), (part) =>
      marked(draftsOfPart(part, LAYER_OF_ROLE[role], context), part),
    );
    if (message.clear_at === 'next_user_message') for (const draft of drafts) draft.isTransient = true;
    return framed(drafts, role, rendererOf('anthropic', context.model));
  },
  toolDrafts: (tool, { model }) => marked([toolDefinitionDraft(tool, model)], tool),
};
