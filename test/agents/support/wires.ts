// How each provider's API writes a reply. A reply is `{ id, model, usage }` with a `text` or a `tool`.

const named = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

const anthropic = {
  path: /\/messages(?:\?|$)/,
  messagesOf: (request) => request.messages,
  whole: ({ id, model, usage, text, tool, writesCache }) => ({
    id,
    type: 'message',
    role: 'assistant',
    model,
    content: [tool ? { type: 'tool_use', id: `toolu_${id}`, ...tool } : { type: 'text', text }],
    stop_reason: tool ? 'tool_use' : 'end_turn',
    usage: {
      input_tokens: writesCache ? 0 : usage.inputTokens - usage.cacheReadTokens,
      cache_read_input_tokens: usage.cacheReadTokens,
      cache_creation_input_tokens: writesCache ? usage.inputTokens - usage.cacheReadTokens : 0,
      output_tokens: usage.outputTokens,
    },
  }),
  stream(reply) {
    const { content, stop_reason, ...message } = anthropic.whole(reply);
    const [empty, delta] = reply.tool
      ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(reply.tool.input) }]
      : [{ text: '' }, { type: 'text_delta', text: reply.text }];
    return named([
      { type: 'message_start', message: { ...message, content: [] } },
      { type: 'content_block_start', index: 0, content_block: { ...content[0], ...empty } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
      { type: 'message_stop' },
    ]);
  },
};

const responses = {
  path: /\/responses$/,
  messagesOf: (request) => request.input,
  whole: ({ id, model, usage, text, tool }) => ({
    id,
    object: 'response',
    created_at: 1_790_000_000,
    status: 'completed',
    model,
    output: [
      tool
        ? {
            type: 'function_call',
            id: `item_${id}`,
            status: 'completed',
            call_id: `call_${id}`,
            name: tool.name,
            arguments: JSON.stringify(tool.input),
          }
        : {
            type: 'message',
            id: `item_${id}`,
            status: 'completed',
            role: 'assistant',
            content: [{ type: 'output_text', text, annotations: [] }],
          },
    ],
    usage: {
      input_tokens: usage.inputTokens,
      input_tokens_details: { cached_tokens: usage.cacheReadTokens },
      output_tokens: usage.outputTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
    },
  }),
  stream(reply) {
    const response = responses.whole(reply);
    const [item] = response.output;
    const place = { output_index: 0, item_id: item.id };
    return named([
      { type: 'response.created', response: { ...response, output: [], usage: null } },
      {
        type: 'response.output_item.added',
        output_index: 0,
        item: reply.tool ? { ...item, arguments: '' } : { ...item, content: [] },
      },
      ...(reply.tool
        ? []
        : [{ type: 'response.output_text.delta', ...place, content_index: 0, delta: reply.text }]),
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response },
    ]);
  },
};

const gemini = {
  path: /:(?:streamG|g)enerateContent/,
  messagesOf: (request) => request.contents,
  whole: ({ id, model, usage, text, tool }) => ({
    responseId: id,
    modelVersion: model,
    candidates: [
      {
        content: {
          role: 'model',
          parts: [tool ? { functionCall: { name: tool.name, args: tool.input } } : { text }],
        },
        finishReason: 'STOP',
      },
    ],
    usageMetadata: {
      promptTokenCount: usage.inputTokens,
      cachedContentTokenCount: usage.cacheReadTokens,
      candidatesTokenCount: usage.outputTokens,
      totalTokenCount: usage.inputTokens + usage.outputTokens,
    },
  }),
  stream: (reply) => `data: ${JSON.stringify(gemini.whole(reply))}\n\n`,
};

export const WIRES = [anthropic, responses, gemini];
