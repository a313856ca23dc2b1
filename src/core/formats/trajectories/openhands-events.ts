import { asArray, asCount, asObject, asObjects, asString, asText, type JsonObject } from '../../basics/json';
import { openAiChat } from '../../messages';
import type { ResponseParts } from '../../messages/shape';

// What each event of OpenHands means for the window. Version 0 has actions and observations, and
// the SDK of version 1 has events with a `kind`. State changes and the like are never sent.

export type Meaning =
  | { kind: 'system'; content: unknown; tools: JsonObject[] }
  | { kind: 'input'; message: JsonObject; isError?: boolean; isMemory?: boolean }
  | { kind: 'reply'; response: ResponseParts; isWholeResponse: boolean }
  | { kind: 'condensation'; forgets: (id: unknown) => boolean; summary: string };

const UNSENT_OBSERVATIONS = new Set(['agent_state_changed', 'null']);

export function isEvent(value: unknown): boolean {
  const { source, action, observation, kind } = asObject(value);
  return (
    typeof source === 'string' &&
    (typeof (action ?? observation) === 'string' || /Event$|^Condensation/.test(asString(kind)))
  );
}

export function meaningOf(event: JsonObject): Meaning | undefined {
  if (typeof event.kind === 'string') return sdkMeaning(event);
  return typeof event.action === 'string' ? actionMeaning(event) : observationMeaning(event);
}

function reply(message: JsonObject, id = ''): Meaning {
  const response = { ...openAiChat.response({}), id, messages: [{ ...message, role: 'assistant' }] };
  return { kind: 'reply', response, isWholeResponse: false };
}

function condensation(fields: JsonObject): Meaning {
  const listed = new Set(asArray(fields.forgotten_event_ids).map(asText));
  const { forgotten_events_start_id: start, forgotten_events_end_id: end } = fields;
  const isInRange = (id: unknown): boolean =>
    start !== null && Number(id) >= Number(start) && Number(id) <= Number(end);
  return {
    kind: 'condensation',
    forgets: (id) => listed.has(asText(id)) || isInRange(id),
    summary: asString(fields.summary),
  };
}

function actionMeaning(event: JsonObject): Meaning | undefined {
  const args = asObject(event.args);
  const response = asObject(asObject(event.tool_call_metadata).model_response);
  if (response.choices)
    return { kind: 'reply', response: openAiChat.response(response), isWholeResponse: true };
  if (event.action === 'system')
    return { kind: 'system', content: args.content, tools: asObjects(args.tools) };
  if (event.action === 'condensation') return condensation(args);
  if (event.source === 'agent' && event.action !== 'change_agent_state' && event.action !== 'recall') {
    // Before function calling, a reply was a thought and then a command.
    const texts = [args.thought, args.content, args.command, args.code].map(asString).filter(Boolean);
    return texts.length > 0 ? reply({ content: texts.join('\n') }) : undefined;
  }
  if (event.action !== 'message') return undefined;
  const images = asArray(args.image_urls).map((url) => ({ type: 'image_url', image_url: { url } }));
  return { kind: 'input', message: { role: 'user', content: [asString(args.content), ...images] } };
}

function observationMeaning(event: JsonObject): Meaning | undefined {
  if (UNSENT_OBSERVATIONS.has(asString(event.observation))) return undefined;
  const extras = asObject(event.extras);
  if (event.observation === 'recall') {
    const knowledge = asObjects(extras.microagent_knowledge).map(({ content }) => content);
    const content = [extras.repo_instructions, extras.additional_agent_instructions, ...knowledge].filter(
      Boolean,
    );
    return content.length > 0
      ? { kind: 'input', message: { role: 'user', content }, isMemory: true }
      : undefined;
  }
  const { prefix, suffix, exit_code = extras.exit_code } = asObject(extras.metadata);
  const output = asString(extras.formatted_output_and_error ?? event.content);
  const { tool_call_id } = asObject(event.tool_call_metadata);
  return {
    kind: 'input',
    message: { role: 'tool', tool_call_id, content: asString(prefix) + output + asString(suffix) },
    isError: event.observation === 'error' || asCount(exit_code) > 0,
  };
}

function sdkMeaning(event: JsonObject): Meaning | undefined {
  const responseId = asString(event.llm_response_id);
  const { tool_call_id } = event;
  switch (event.kind) {
    case 'SystemPromptEvent':
      return {
        kind: 'system',
        content: [event.system_prompt],
        tools: asObjects(event.tools).filter((tool) => tool.function),
      };
    case 'MessageEvent': {
      const message = asObject(event.llm_message);
      if (event.source === 'agent') return reply(message, responseId);
      const content = [message.content, asArray(event.extended_content)].flat();
      return { kind: 'input', message: { role: 'user', content } };
    }
    case 'ActionEvent': {
      const { thought: content, reasoning_content, thinking_blocks, tool_call } = event;
      return reply({ content, reasoning_content, thinking_blocks, tool_calls: [tool_call] }, responseId);
    }
    case 'ObservationEvent': {
      const { content, output, is_error, exit_code } = asObject(event.observation);
      const message = { role: 'tool', tool_call_id, content: content ?? output };
      return { kind: 'input', message, isError: is_error === true || asCount(exit_code) > 0 };
    }
    case 'AgentErrorEvent':
      return { kind: 'input', message: { role: 'tool', tool_call_id, content: event.error }, isError: true };
    case 'Condensation':
      return condensation(event);
    default:
      return undefined;
  }
}
