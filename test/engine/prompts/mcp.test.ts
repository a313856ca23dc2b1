import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { normalize } from 'pathe';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { loadOf } from '../../../src/core/prompts/clients';
import { openWorkspace } from '../../../src/engine/prompts/disk';
import { measureServer } from '../../../src/engine/prompts/mcp';
import { ServedPrompts } from '../../../src/engine/prompts/served-prompts';
import { scratch } from '../../support/files';

const files = {
  command: process.execPath,
  args: [resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'), '${workspaceFolder}'],
};
const { signal } = new AbortController();

beforeEach(() => {
  for (const variable of ['HOME', 'USERPROFILE']) vi.stubEnv(variable, scratch());
  for (const variable of ['CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME'])
    vi.stubEnv(variable, undefined);
  return () => vi.unstubAllEnvs();
});

/** Measures the only server of a client. */
async function measureIn(folder, client, options = {}) {
  const load = loadOf(openWorkspace(folder, { isTrusted: true }), client, normalize(folder));
  return measureServer(load, [...load.servers.values()][0], options);
}

function measure(config, options = {}, folder = scratch()) {
  writeFileSync(join(folder, '.mcp.json'), JSON.stringify({ mcpServers: { shop: config } }));
  return measureIn(folder, 'claude-code', options);
}

/** A process that has ended may stay in the table until its new parent collects it. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

function served(name, config, isTrusted = true) {
  const folder = scratch({ [name]: JSON.stringify({ mcpServers: { files: config } }) });
  const prompts = new ServedPrompts();
  const file = join(folder, name);
  const request = {
    folder,
    isWorkspace: true,
    editorSettings: {},
    isTrusted,
    open: [{ file }],
    choices: { startUp: {} },
    hasNewFiles: false,
  };
  return { prompts, file, check: () => prompts.check(request) };
}

test('a measured server is sized as its client sends it, and the tool rules apply', async () => {
  for (const [name, size] of [
    ['.mcp.json', 'deferredTokens'],
    ['.gemini/settings.json', 'fullTokens'],
  ]) {
    const { prompts, file, check } = served(name, { ...files, excludeTools: ['write_file'] });
    const [before] = (await check()).views[0].servers;
    expect(before.measured).toBeNull();
    await prompts.measure(before.key, signal);
    const { views, findings } = await check();
    const [{ measured }] = views[0].servers;
    const names = measured.tools.map((tool) => tool.name);
    expect([names.includes('read_text_file'), names.includes('write_file')]).toEqual([true, false]);
    expect(measured.fullTokens).toBeGreaterThan(5 * measured.deferredTokens);
    expect((await prompts.open(file)).view.prompt.tokens).toBe(measured[size]);
    expect(findings).toMatchObject([{ rule: 'overlapping-tools', severity: 'info', related: [] }]);
  }
}, 60_000);

test('an untrusted workspace starts nothing', async () => {
  const { prompts, check } = served('.mcp.json', files, false);
  await expect(prompts.measure((await check()).views[0].servers[0].key, signal)).rejects.toThrow(
    'not trusted',
  );
});

test('what is shown for approval holds the whole command and no credential', async () => {
  const config = {
    command: 'node',
    args: ['a b', 'c\nd', '--api-key', 'made-up', '--token=made-up', '--key', './run.js'],
    env: { NODE_OPTIONS: '-r ./x', TOKEN: 'made-up', KEY: '${MY_KEY}', DB: 'pg://me:made-up@db/shop' },
  };
  const [{ launch, key }] = (await served('.mcp.json', config).check()).views[0].servers;
  expect(launch.split('\n').toSpliced(1, 1)).toEqual([
    'node "a b" "c\\nd" --api-key (hidden) --token=(hidden) --key ./run.js',
    'with NODE_OPTIONS="-r ./x"',
    'with TOKEN=(hidden)',
    'with KEY=${MY_KEY}',
    'with DB=pg://me:(hidden)@db/shop',
  ]);
  expect(key).not.toContain('made-up');
});

const HANGS = `process.on('SIGTERM', () => {}); require('fs').writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000);`;
const SHELL =
  process.platform === 'win32' ? ['cmd', '/c', 'node hangs.cjs'] : ['sh', '-c', 'node hangs.cjs; true'];

test('a server that does not answer is given up', async () => {
  const config = { command: process.execPath, args: ['-e', 'setInterval(() => {}, 1000)'] };
  await expect(measure(config, { timeoutMs: 100 })).rejects.toThrow('did not answer within');
});

test.each([
  ['by itself', [process.execPath, 'hangs.cjs']],
  ['behind a shell', SHELL],
])('Cancel ends a server that hangs %s', async (_, [command, ...args]) => {
  const folder = scratch({ 'hangs.cjs': HANGS });
  const pid = () => Number(existsSync(join(folder, 'pid')) && readFileSync(join(folder, 'pid'), 'utf8'));
  const cancel = new AbortController();
  const outcome = measure({ command, args }, { signal: cancel.signal }, folder);
  await expect.poll(pid, { timeout: 20_000 }).toBeGreaterThan(0);
  cancel.abort();
  await expect(outcome).rejects.toThrow('cancelled');
  await expect.poll(() => isRunning(pid()), { timeout: 20_000 }).toBe(false);
});

test.each([
  [{ command: './missing' }, 'was not found'],
  [{ command: process.execPath, args: ['-e', ''] }, 'ended before it answered'],
  [{ command: process.execPath, env: { A: '${input:token}' } }, 'needs ${input:token}'],
  [{ command: process.execPath, args: ['-e', '', '${UNSET_KEY}'] }, 'names ${UNSET_KEY}, which is not set'],
  [{ type: 'http' }, 'no command and no valid URL'],
])('a failure names its cause (%#)', async (config, cause) => {
  await expect(measure(config)).rejects.toThrow(cause);
});

test('a faulty output schema, which no model is sent, does not stop the measuring', async () => {
  const outputSchema = { type: 'object', properties: { order: { $ref: '#/$defs/missing' } } };
  const tools = [{ name: 'find_order', inputSchema: { type: 'object' }, outputSchema }];
  const server = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, params } = JSON.parse(line);
    const greeting = { ...params, capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: { ...greeting, tools: ${JSON.stringify(tools)} } }));
  });`;
  const folder = scratch({ 'server.cjs': server });
  expect((await measure({ command: process.execPath, args: ['server.cjs'] }, {}, folder)).tools).toEqual(
    tools,
  );
});

test('a server on HTTP gets its headers, and the tokens that a variable names', async () => {
  const http = createServer((request, response) => {
    const { 'x-key': key, authorization } = request.headers;
    if (key !== 'made-up' && authorization !== 'Bearer made-up') return void response.writeHead(401).end();
    const server = new McpServer({ name: 'shop', version: '1' });
    server.registerTool('find_order', { description: 'Finds an order.' }, () => ({ content: [] }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    void server.connect(transport).then(() => transport.handleRequest(request, response));
  });
  await new Promise((listening) => http.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void http.close());
  const url = `http://127.0.0.1:${http.address().port}/`;
  expect((await measure({ url, headers: { 'x-key': '${UNSET_KEY:-made-up}' } })).tools).toMatchObject([
    { name: 'find_order' },
  ]);
  await expect(measure({ url })).rejects.toThrow('sign-in');

  const codex = (keys) =>
    measureIn(scratch({ '.codex/config.toml': `[mcp_servers.shop]\nurl = "${url}"\n${keys}` }), 'codex');
  await expect(codex('bearer_token_env_var = "SHOP_TOKEN"')).rejects.toThrow('SHOP_TOKEN, which is not set');
  vi.stubEnv('SHOP_TOKEN', 'made-up');
  expect((await codex('bearer_token_env_var = "SHOP_TOKEN"')).tools).toHaveLength(1);
  expect((await codex('env_http_headers = { x-key = "SHOP_TOKEN" }')).tools).toHaveLength(1);
});

test('a list of tools may have 100 pages', async () => {
  const server = resolve('test/support/mcp-server.mjs');
  const paged = (count) =>
    measure({ command: process.execPath, args: [server], env: { MK_PAGES: `${count}` } });
  expect((await paged(100)).tools).toHaveLength(200);
  await expect(paged(101)).rejects.toThrow('over 100 pages');
});
