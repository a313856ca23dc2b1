import { asObject, asObjects, asString, isObject, type JsonObject } from '../../basics/json';

// Anthropic's count_tokens takes only part of a request (its token-counting page, as of 2027-01-02).

/** Bodies that grow by one section each, so that their differences size the sections. */
export interface CountPlan {
  bare: JsonObject;
  withTools: JsonObject;
  withSystem: JsonObject;
  whole: JsonObject;
  /** What the endpoint would reject, and so is not in any of them. */
  leftOut: { serverTools: number; linkedMedia: number };
}

/** The endpoint needs a message. This text is one token in every vocabulary. */
export const PROBE_TEXT = 'a';

const COUNTED_TOOL_TYPES = /^($|custom$|bash_|text_editor_|computer_|memory_|advisor_)/;

export function textBody(text: string, model: string): JsonObject {
  return { model, messages: [{ role: 'user', content: text }] };
}

export function countPlan(request: JsonObject, model: string): CountPlan {
  const sentTools = asObjects(request.tools);
  const tools = sentTools.filter(({ type }) => COUNTED_TOOL_TYPES.test(asString(type)));
  // An MCP server's tools reach the model whether or not `tools` names them.
  const serverTools = Math.max(sentTools.length - tools.length, asObjects(request.mcp_servers).length);
  const leftOut = { serverTools, linkedMedia: 0 };
  const messages = asObjects(request.messages).map((message) => withoutLinkedMedia(message, leftOut));
  const given = (...keys: string[]): JsonObject =>
    Object.fromEntries(keys.flatMap((key) => ((request[key] ?? null) === null ? [] : [[key, request[key]]])));
  const { name: forcedName } = asObject(request.tool_choice);
  const isChoiceValid = forcedName === undefined || tools.some(({ name }) => name === forcedName);
  const bare = { ...textBody(PROBE_TEXT, model), ...given('betas') };
  const withTools = tools.length > 0 ? { ...bare, tools, ...(isChoiceValid && given('tool_choice')) } : bare;
  const withSystem = {
    ...withTools,
    ...given('system', 'thinking', 'output_config', 'output_format', 'speed'),
  };
  return {
    bare,
    withTools,
    withSystem,
    whole: { ...withSystem, ...given('context_management'), messages },
    leftOut,
  };
}

/** A word stands in for each, since a message may not be empty. Tool results hold parts too. */
function withoutLinkedMedia(holder: JsonObject, leftOut: CountPlan['leftOut']): JsonObject {
  if (!Array.isArray(holder.content)) return holder;
  const content = holder.content.map((part: unknown) => {
    if (!isObject(part)) return part;
    const { type } = asObject(part.source);
    if (type !== 'url' && type !== 'file') return withoutLinkedMedia(part, leftOut);
    leftOut.linkedMedia++;
    return { type: 'text', text: PROBE_TEXT };
  });
  return { ...holder, content };
}
