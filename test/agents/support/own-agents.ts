// The rest of an agent for each recipe of the manual, by the comment that opens the recipe. Each asks three times.
// `system()` holds the time, `tools()` gives the tools in a new order each time, and `logs()` is far too long.

export const LIBRARIES = [
  '@ai-sdk/anthropic@4.0.129',
  '@anthropic-ai/sdk@1.25.0',
  '@langchain/anthropic@1.6.12',
  '@langchain/core@1.5.7',
  '@openai/agents@0.20.0',
  'openai@7.83.0',
  'zod@4.7.2',
];
export const AI_SDK_VERSION = '7.1.24';

export const FAULTS = `
const policy = 'Check the order before you answer, and explain the next step. '.repeat(400);
let turn = 0;
// The second request has another time, and the third another order of tools.
const system = () => \`The time is 2027-01-04T09:00:0\${Math.min(turn, 1)}Z. \${policy}\`;
const tools = () => (turn < 2 ? ['logs', 'order'] : ['order', 'logs']);
const logs = () => Array.from({ length: 4000 }, (_, n) => \`line \${n}: the worker retried parcel \${n * 7}\`).join('\\n');
const schema = { type: 'object', properties: {}, required: [], additionalProperties: false };
const marker = { type: 'ephemeral' };
const QUESTION = 'Why did the order fail?';
`;

export const PROGRAMS = {
  Anthropic: `
    const toolsOf = () => tools().map((name) => ({ name, description: name, input_schema: schema, run: logs, parse: (input) => input }));
    let messages = [{ role: 'user', content: QUESTION }];
    for (; turn < 3; turn++) {
      const params = { model: 'claude-sonnet-4-6', max_tokens: 100, cache_control: marker, system: system(), tools: toolsOf(), messages };
      const runner = client.beta.messages.toolRunner({ ...params, max_iterations: 1, stream: turn === 1 });
      await runner.runUntilDone();
      messages = runner.params.messages;
    }`,
  OpenAI: `
    const input = [{ role: 'user', content: QUESTION }];
    for (; turn < 3; turn++) {
      const params = { model: 'gpt-5', instructions: system(), input, tools: tools().map((name) => ({ type: 'function', name, parameters: schema })) };
      let response = await client.responses.create({ ...params, stream: turn === 1 });
      if (turn === 1) for await (const event of response) response = event.response ?? response;
      input.push(...response.output, { type: 'function_call_output', call_id: response.output[0].call_id, output: logs() });
    }`,
  'The AI SDK': `
    import { jsonSchema, streamText } from 'ai';
    const messages = [{ role: 'user', content: QUESTION }];
    for (; turn < 3; turn++) {
      const set = Object.fromEntries(tools().map((name) => [name, { inputSchema: jsonSchema(schema), execute: logs }]));
      const result = streamText({ model, system: system(), tools: set, messages, providerOptions: { anthropic: { cacheControl: marker } } });
      messages.push(...(await result.response).messages);
    }`,
  'The OpenAI Agents SDK': `
    import { Agent, run, setTracingDisabled, tool } from '@openai/agents';
    setTracingDisabled(true);
    let history = QUESTION;
    for (; turn < 3; turn++) {
      const own = tools().map((name) => tool({ name, description: name, parameters: schema, execute: logs }));
      const agent = new Agent({ name: 'clerk', model: 'gpt-5', instructions: system(), tools: own, toolUseBehavior: 'stop_on_first_tool' });
      const result = await run(agent, history, { stream: turn === 1 });
      if (turn === 1) for await (const _ of result);
      history = result.history;
    }`,
  LangChain: `
    const messages = [{ role: 'user', content: QUESTION }];
    for (; turn < 3; turn++) {
      const bound = model.bindTools(tools().map((name) => ({ name, description: name, input_schema: schema })));
      const reply = await bound.invoke([{ role: 'system', content: system() }, ...messages], { cache_control: marker });
      messages.push(reply, { role: 'tool', tool_call_id: reply.tool_calls[0]?.id, content: logs() });
    }`,
};
