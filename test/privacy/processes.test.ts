import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { MOCK_KEY, startAnthropicMock } from '../support/anthropic-mock';
import { startCtxprof } from '../support/cli';
import { startEngine } from '../support/engine';
import { scratch } from '../support/files';
import { FIXTURES } from '../support/format-fixtures';

const OBSERVER = fileURLToPath(new URL('observer.cjs', import.meta.url));
const TRACE = 'invoice-rounding.jsonl';

/** All is at hand that could tempt the product: a key, an address, and MCP servers to measure. */
async function temptingProject() {
  const mock = await startAnthropicMock();
  onTestFinished(mock.close);
  const mcpServers = {
    remote: { type: 'http', url: mock.url },
    local: { command: 'node', args: ['-e', '0'] },
  };
  const cwd = scratch({ 'CLAUDE.md': `Never guess. See @${mock.url}a.md\n`, '.mcp.json': [{ mcpServers }] });
  cpSync('media/examples', cwd, { recursive: true });
  cpSync(join(FIXTURES, 'har/mixed.har'), join(cwd, 'mixed.har'));
  const env = {
    NODE_OPTIONS: `--require ${JSON.stringify(OBSERVER)}`,
    ANTHROPIC_API_KEY: MOCK_KEY,
    ANTHROPIC_BASE_URL: mock.url,
  };
  return { cwd, env };
}

async function observedIn(line) {
  const { cwd, env } = await temptingProject();
  const home = scratch();
  const child = startCtxprof(line.split(' '), {
    cwd,
    env: { ...env, HOME: home, USERPROFILE: home },
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  return { stdout, stderr };
}

test.each([
  `analyze ${TRACE}`,
  `analyze ${TRACE} --include-text --html`,
  'analyze mixed.har --json',
  `window ${TRACE}`,
  `simulate ${TRACE} --cap Bash=1k`,
  `compare ${TRACE} mixed.har`,
  `ceiling ${TRACE} --no-index`,
  `profile ${TRACE} --no-index`,
  'count CLAUDE.md',
  'lint',
  'budget',
])('ctxprof %s connects to nothing, starts nothing and writes nothing', async (line) => {
  const { stdout, stderr } = await observedIn(line);
  expect(stdout).toMatch(/\w/);
  expect(stderr.replace(/.*no bill for the summary.*\n/, '')).toBe('');
});

test.each([
  ['count CLAUDE.md --exact', 'observed network: connect'],
  [`analyze ${TRACE} --html out.html`, 'observed write: writeFile'],
])('the observer sees what ctxprof %s is asked to do', async (line, seen) => {
  expect((await observedIn(line)).stderr).toContain(seen);
});

async function outputOf(program, use) {
  const project = await temptingProject();
  const { child, peer } = startEngine({ program, ...project });
  const output = Promise.all([text(child.stdout), text(child.stderr)]);
  await use(peer, project.cwd);
  child.disconnect();
  return (await output).join('');
}

test('the engine connects to nothing, and writes and prints nothing', async () => {
  const output = await outputOf('engine', async (peer, folder) => {
    const file = join(folder, TRACE);
    await peer.request('listRuns', { folders: [folder], runFolders: [], limit: 30 });
    await peer.request('openTrace', { file, folder });
    await peer.request('query', { file, name: 'savings', params: {} });
    await peer.request('recordText', { file, place: { file, line: 3 } });
    await peer.request('countText', { text: 'Count me.', folder });
    await expect(peer.request('openTrace', { file: join(folder, 'CLAUDE.md') })).rejects.toThrow('not valid');
  });
  expect(output).toBe('');
});

test('nor does the process for prompt files, even in a trusted workspace', async () => {
  const output = await outputOf('prompts', async (peer, folder) => {
    const open = ['CLAUDE.md', '.mcp.json'].map((name) => ({ file: join(folder, name) }));
    const request = { folder, open, isWorkspace: true, isTrusted: true, choices: { startUp: {} } };
    expect((await peer.request('checkPrompts', request)).views).toHaveLength(2);
    await peer.request('openTrace', open[0]);
  });
  expect(output).toBe('');
});

test('the code in the extension host has no HTTP client', () => {
  const code = readFileSync('dist/extension.js', 'utf8');
  const modules = Array.from(code.matchAll(/require\("(?:node:)?([^"]+)"\)/g), ([, name]) => name);
  // `net` comes with the transports of vscode-jsonrpc, of which only the one to a child process is used.
  const known = [
    'vscode',
    'child_process',
    'crypto',
    'fs',
    'fs/promises',
    'timers/promises',
    'net',
    'os',
    'path',
    'util',
  ];
  expect(modules).toContain('vscode');
  expect(modules.filter((name) => !known.includes(name))).toEqual([]);
  expect(code).not.toMatch(/\b(?:fetch|WebSocket|import)\(/);
});
