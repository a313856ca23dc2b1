import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { loggingFetch } from '../../src/fetch';
import { scratch } from '../support/files';
import { profileFile, reportFrom } from '../support/profile';

const KEY = 'made-up-key';
const ADDRESS = 'http://127.0.0.1/v1/messages';
const REQUEST = {
  model: 'claude-sonnet-4-6',
  messages: [{ role: 'user', content: 'When is the last boat?' }],
};
const REPLY = {
  id: 'm',
  content: [{ type: 'text', text: 'At nine.' }],
  usage: { input_tokens: 14, output_tokens: 6 },
};
const post = (body = REQUEST) => ({
  method: 'POST',
  headers: { 'x-api-key': KEY },
  body: JSON.stringify(body),
});

/** `answer` stands in for the network. */
function logging(answer, options = {}) {
  const file = join(scratch(), 'logs/requests.jsonl');
  return {
    file,
    fetch: loggingFetch(file, { fetch: async () => answer(), ...options }),
    text: () => readFileSync(file, 'utf8'),
  };
}

test('a call is logged with its bill, whether it comes as options or as a Request', async () => {
  const { fetch, file } = logging(() => Response.json(REPLY, { headers: { 'request-id': 'r' } }));
  for (const response of [await fetch(ADDRESS, post()), await fetch(new Request(ADDRESS, post()))])
    expect([await response.json(), response.headers.get('request-id')]).toEqual([REPLY, 'r']);
  expect(reportFrom(await profileFile(file)).totals).toMatchObject({ calls: 2, inputTokens: 28 });
});

test('a chunk reaches the caller before the next is sent, and a cancellation reaches the server', async () => {
  const cancel = vi.fn();
  const { fetch, text } = logging(
    () =>
      new Response(
        new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from('data: 1\n\n')), cancel }),
      ),
  );
  const reader = (await fetch(ADDRESS, post())).body.getReader();
  expect(String((await reader.read()).value)).toBe('data: 1\n\n');
  await reader.cancel();
  expect([cancel.mock.calls.length, JSON.parse(text()).response]).toEqual([1, 'data: 1\n\n']);
});

test('no key is logged, from a header, an address, an MCP server or a failure', async () => {
  const tools = [{ type: 'mcp', server_url: `https://mcp.example/${KEY}`, headers: { any: KEY } }];
  const answers = [
    Response.json({ tools }),
    new Response(`data: ${JSON.stringify({ response: { tools } })}\n\n`),
    new Response(`Wrong: ${KEY}`, { status: 401 }),
  ];
  const { fetch, text } = logging(() => answers.shift());
  const body = { ...REQUEST, tools, mcp_servers: [{ authorization_token: KEY }] };
  for (let n = 0; n < 3; n++)
    expect(
      await (await fetch(`http://me:${KEY}@127.0.0.1/v1/responses?key=${KEY}`, post(body))).text(),
    ).toContain(KEY);
  expect([text().trim().split('\n').length, text().includes(KEY)]).toEqual([3, false]);
});

test('other traffic is not logged', async () => {
  const { fetch, file } = logging(() => Response.json({}));
  await (await fetch(ADDRESS, post({ refresh_token: KEY }))).text();
  await (await fetch(ADDRESS)).text();
  expect(existsSync(file)).toBe(false);
});

test('a log that cannot be written breaks no call, and a call that fails still fails', async () => {
  const onError = vi.fn(() => Promise.reject(new Error('The handler fails too.')));
  const fetch = loggingFetch(scratch(), { fetch: async () => Response.json(REPLY), onError });
  expect(await (await fetch(ADDRESS, post())).json()).toEqual(REPLY);
  expect(onError).toHaveBeenCalledOnce();
  await expect(logging(() => Promise.reject(new Error('Offline.'))).fetch(ADDRESS, post())).rejects.toThrow(
    'Offline.',
  );
});

test("Bedrock's binary stream is logged as its events", async () => {
  const frame = (name, payload) => {
    const headers = Buffer.from(
      `\x0b:event-type\x07\x00${String.fromCharCode(name.length)}${name}\x0d:message-type`,
    );
    const whole = Buffer.concat([
      Buffer.alloc(12),
      headers,
      Buffer.from(JSON.stringify(payload)),
      Buffer.alloc(4),
    ]);
    whole.writeUInt32BE(whole.length, 0);
    whole.writeUInt32BE(headers.length, 4);
    return whole;
  };
  const stream = Buffer.concat([
    frame('messageStart', { role: 'assistant' }),
    frame('metadata', { usage: { inputTokens: 14, outputTokens: 6 } }),
  ]);
  const { fetch, file } = logging(
    () => new Response(stream, { headers: { 'content-type': 'application/vnd.amazon.eventstream' } }),
  );
  await (
    await fetch(
      'http://127.0.0.1/model/amazon.nova-pro-v1%3A0/converse-stream',
      post({ messages: [{ role: 'user', content: [{ text: 'Hi' }] }] }),
    )
  ).arrayBuffer();
  expect(reportFrom(await profileFile(file)).threads[0].calls).toMatchObject([
    { model: 'amazon.nova-pro-v1:0', inputTokens: 14 },
  ]);
});
