import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export const MOCK_KEY = 'made-up-key-0001';

const words = (value) => (JSON.stringify(value ?? '').match(/\w+/g) ?? []).length;

/** A made-up tariff that no estimate would match: a token for each word of JSON, and 500 for any tools. */
export const mockTokens = ({ tools, system, messages }) =>
  7 + (tools ? 500 + words(tools) : 0) + words(system) + words(messages);

export const refuse =
  (status, message = 'Refused.') =>
  (response) => {
    response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' });
    response.end(JSON.stringify({ type: 'error', error: { type: 'error', message } }));
  };

/** Anthropic's count_tokens on loopback. While `script` holds answers, the next of them is given instead. */
export async function startAnthropicMock() {
  const requests = [];
  const script = [];
  const server = createServer((request, response) => {
    void text(request).then((json) => {
      const body = JSON.parse(json);
      requests.push({ path: request.url, headers: request.headers, body });
      if (script.length > 0) return script.shift()(response);
      if (request.headers.authorization !== `Bearer ${MOCK_KEY}`) return refuse(401)(response);
      response.writeHead(200, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ input_tokens: mockTokens(body) }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, requests, script, close };
}
