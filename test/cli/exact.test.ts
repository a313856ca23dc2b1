import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { MOCK_KEY, mockTokens, refuse, startAnthropicMock } from '../support/anthropic-mock';
import { startCtxprof } from '../support/cli';
import { scratch } from '../support/files';

const MODEL = 'claude-sonnet-4-6';
const NOTES = 'Round every ledger total to whole cents';
const TOOL = { name: 'find_order', description: 'Finds one order.', input_schema: { type: 'object' } };
const REQUEST = {
  model: MODEL,
  max_tokens: 100,
  metadata: { user_id: 'u1' },
  tools: [TOOL],
  system: 'You answer questions about orders.',
  messages: [
    { role: 'user', content: 'Where is order 17?' },
    { role: 'assistant', content: 'It left on Monday.' },
    { role: 'user', content: 'And order 18?' },
  ],
};
const COUNT = ['count', 'notes.txt', '--model', MODEL, '--exact'];
const ANALYZE = ['analyze', 'request.json', '--exact'];

let mock;
let home;
beforeEach(async () => {
  mock = await startAnthropicMock();
  home = scratch();
});
afterEach(() => mock.close());

/** The real SDK talks to the mock, so the command must run beside this process. */
async function run(args, { request = REQUEST, env = {}, onStart = (_child) => {} } = {}) {
  const cwd = scratch({
    'notes.txt': NOTES,
    'CLAUDE.md': NOTES,
    'tools.json': JSON.stringify([TOOL]),
    'request.json': JSON.stringify(request, null, 2),
  });
  const access = { ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: mock.url };
  const child = startCtxprof([...args, '--json'], {
    cwd,
    env: { HOME: home, USERPROFILE: home, ...access, ...env },
  });
  onStart(child);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  expect(status, stderr).toBe(0);
  const output = JSON.parse(stdout);
  return { stderr, result: output.exact ?? output.files?.[0] ?? output.threads[0].calls.at(-1) };
}

describe('a text', () => {
  it('is counted without the framing of its message', async () => {
    expect(await run(COUNT)).toEqual({
      stderr: '',
      result: { file: 'notes.txt', tokens: 7, basis: 'counted' },
    });
    expect(mock.requests.map(({ path }) => path)).toEqual(Array(2).fill('/v1/messages/count_tokens'));
  });

  it('is sent once, and the cache holds none of it', async () => {
    await run(COUNT);
    expect((await run(COUNT)).result.tokens).toBe(7);
    expect(mock.requests).toHaveLength(2);
    const folder = join(home, '.cache/ctxprof/counts');
    expect(
      readdirSync(folder)
        .map((name) => readFileSync(join(folder, name), 'utf8'))
        .sort(),
    ).toEqual(['11\n', '17\n']);
  });

  it.each([
    ['without --exact', COUNT.slice(0, -1), {}, /^$/],
    ['without a key', COUNT, { ANTHROPIC_API_KEY: '' }, /needs a key in ANTHROPIC_API_KEY/],
    ['for OpenAI, which is counted here', COUNT.with(3, 'gpt-5'), {}, /^$/],
    ['for Gemini', COUNT.with(3, 'gemini-3-flash'), {}, /counts only for Claude/],
  ])('is not sent %s', async (_name, args, env, message) => {
    expect((await run(args, { env })).stderr).toMatch(message);
    expect(mock.requests).toEqual([]);
  });

  it("is counted under Anthropic's own name for a gateway's model", async () => {
    await run(COUNT.with(3, 'anthropic/claude-sonnet-4.6'));
    expect(mock.requests[0].body.model).toBe(MODEL);
  });
});

describe('a request', () => {
  it('gets its total from the whole, and its layers from differences', async () => {
    const { result } = await run(ANALYZE);
    expect(result).toMatchObject({ basis: 'counted', inputTokens: mockTokens(REQUEST) });
    expect(result.layers.tools).toBe(mockTokens(REQUEST) - mockTokens({ ...REQUEST, tools: undefined }));
    // Five words, and the request's own framing.
    expect(result.layers.system).toBe(5 + 4);
    expect(mock.requests).toHaveLength(4);
    expect(Object.keys(mock.requests.at(-1).body).sort()).toEqual(['messages', 'model', 'system', 'tools']);
  });

  it('goes without what the endpoint rejects, and then stays an estimate', async () => {
    const image = { type: 'image', source: { type: 'url', url: 'https://example.test/a.png' } };
    const { result, stderr } = await run(ANALYZE, {
      request: {
        ...REQUEST,
        tools: [TOOL, { type: 'web_search_20250305', name: 'web_search' }],
        tool_choice: { type: 'tool', name: 'web_search' },
        messages: [{ role: 'user', content: [{ type: 'tool_result', tool_use_id: 't1', content: [image] }] }],
      },
    });
    expect(JSON.stringify(mock.requests)).not.toMatch(/web_search|example\.test/);
    expect(stderr).toContain('all but 1 server tool and 1 linked file');
    expect(result.basis).toBe('estimated');
  });

  it('stays an estimate where an MCP server adds tools', async () => {
    const { result } = await run(ANALYZE, {
      request: { ...REQUEST, mcp_servers: [{ type: 'url', name: 'stock' }] },
    });
    expect(result.basis).toBe('estimated');
  });

  it('names the beta that its context management needs', async () => {
    await run(ANALYZE, { request: { ...REQUEST, context_management: { edits: [] } } });
    expect(mock.requests.at(-1).headers['anthropic-beta']).toContain('context-management-2025-06-27');
  });

  it('is not sent when it has a bill', async () => {
    const request = {
      request: REQUEST,
      response: { content: [], usage: { input_tokens: 640, output_tokens: 5 } },
    };
    const { result, stderr } = await run(ANALYZE, { request });
    expect([result.inputTokens, mock.requests.length]).toEqual([640, 0]);
    expect(stderr).toContain('already billed');
  });
});

describe("a prompt file's context", () => {
  it('is counted layer by layer', async () => {
    const { result } = await run(['budget', '.', '--model', MODEL, '--exact']);
    expect(result).toMatchObject({ basis: 'counted', tokens: 7, layers: { memory: 7 } });
  });

  it('sends tools as tools', async () => {
    const { result } = await run(['budget', 'tools.json', '--model', MODEL, '--exact']);
    expect(mock.requests.at(-1).body.tools).toEqual([TOOL]);
    expect(result.layers).toEqual({
      tools: mockTokens(REQUEST) - mockTokens({ ...REQUEST, tools: undefined }),
    });
  });
});

describe('a count that fails', () => {
  const redirect = (response) => response.writeHead(307, { location: `${mock.url}/elsewhere` }).end();

  it.each([
    ['400', refuse(400, `Bad block near ${MOCK_KEY}`), /status 400: "Bad block near \[key\]"/],
    ['401', refuse(401), /refused the API key/],
    ['404', refuse(404), /does not know the model "claude-sonnet-4-6"/],
    ['413', refuse(413), /larger than the 32 MB/],
    ['429', refuse(429), /rate limit/],
    ['529', refuse(529), /overloaded/],
    ['a lost connection', (response) => response.destroy(), /could not be reached/],
    ['a page of HTML', (response) => response.end('<p>Sign in</p>'), /not with a count/],
    ['a redirect', redirect, /status 307/],
  ])('with %s says why, sends none of the text and keeps the estimate', async (_name, answer, message) => {
    mock.script.push(answer, answer, answer);
    const { result, stderr } = await run(ANALYZE);
    expect(stderr).toMatch(message);
    expect(stderr).toMatch(/The estimate is kept\.\n$/);
    expect(JSON.stringify(mock.requests)).not.toMatch(/order|elsewhere/);
    expect(result).toEqual((await run(ANALYZE.slice(0, -1))).result);
  });

  it('once, for overload, is tried again', async () => {
    mock.script.push(refuse(529));
    expect((await run(COUNT)).result.basis).toBe('counted');
  });

  it.skipIf(process.platform === 'win32')('by Ctrl+C keeps the estimate', async () => {
    const { result, stderr } = await run(COUNT, {
      onStart: (child) => mock.script.push(() => child.kill('SIGINT')),
    });
    expect(stderr).toContain('cancelled');
    expect(result.basis).toBe('estimated');
  });
});
