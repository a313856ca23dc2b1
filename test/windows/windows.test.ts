import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { claudeFile, claudeRun, put } from '../support/agent-homes';
import { jsonLines } from '../support/json-lines';
import { Windows } from './wine';

const SHOP = 'C:\\work\\shop';
const FOLDERS = [SHOP, '\\\\files\\team\\shop', '\\\\wsl.localhost\\Debian\\shop'];

let windows;

beforeAll(() => {
  windows = new Windows();
  windows.write('work/shop/.git/HEAD', '');
  windows.write('work/shop/CLAUDE.md', '# Shop\r\n\r\n@docs/prices.md\r\n');
  windows.write('work/shop/docs/prices.md', 'Prices are cents.\r\n\r\n@gone.md\r\n');
  windows.share('files', 'team', 'work');
  windows.share('wsl.localhost', 'Debian', 'work');
  put(claudeFile(windows.home, SHOP, 's1'), claudeRun(SHOP, 'Mend the till.').records);
});
afterAll(() => windows?.close());

test('analyze finds the run of its folder, and writes no colour codes into a pipe', () => {
  const { status, stdout } = windows.ctxprof(SHOP, ['analyze']);
  expect([status, stdout.includes('Mend the till.'), stdout.includes('\u001b')]).toEqual([0, true, false]);
});

test('a command that starts again keeps its output, messages and status', () => {
  const trace = jsonLines(claudeRun(SHOP, 'Mend the till.').records);
  // On two cores, this size is reason enough.
  windows.write('work/large/run.jsonl', trace.padEnd(12 * 2 ** 20));
  const args = ['analyze', 'run.jsonl', '--max-peak', '1'];
  const { status, stdout, stderr } = windows.ctxprof('C:\\work\\large', args);
  expect([status, stdout.includes('Mend the till.'), stderr]).toEqual([
    1,
    true,
    expect.stringMatching(/^Limit failed/),
  ]);
});

test.each(FOLDERS)('lint follows an import in %s', (folder) => {
  const { findings } = JSON.parse(windows.ctxprof(folder, ['lint', '--json']).stdout);
  expect(findings).toMatchObject([{ rule: 'broken-import', file: 'docs/prices.md', line: 3 }]);
});

test('budget measures a server that a .cmd file starts', () => {
  windows.write('work/served/server.mjs', readFileSync('test/support/mcp-server.mjs'));
  windows.write('work/served/serve.cmd', '@C:\\app\\node.exe server.mjs\r\n');
  windows.write('work/served/.mcp.json', JSON.stringify({ mcpServers: { shop: { command: '.\\serve' } } }));
  const { stdout } = windows.ctxprof(
    'C:\\work\\served',
    ['budget', '--measure', '--text', '--json'],
    'y\r\n',
  );
  expect(JSON.parse(stdout).text).toContain('mcp__shop__mk-find');
});

test('the engine lists and opens a run', () => {
  const ask = (method, params) => windows.run({ program: 'engine', method, params }).result;
  // An editor gives the drive's letter in lower case, and an agent in upper case.
  const { runs } = ask('listRuns', { folders: ['c:\\work\\shop'], runFolders: [], limit: 5 });
  expect(runs).toMatchObject([{ agent: 'Claude Code', title: 'Mend the till.' }]);
  expect(ask('openTrace', { file: runs[0].file, editorSettings: {} }).view.threads).toHaveLength(1);
});

test('the editor’s findings on a share keep its host', () => {
  const params = {
    folder: FOLDERS[1],
    isWorkspace: true,
    editorSettings: {},
    isTrusted: true,
    open: [],
    choices: { startUp: {} },
    hasNewFiles: true,
  };
  const { findings } = windows.run({ program: 'prompts', method: 'checkPrompts', params }).result;
  expect(findings.map(({ file }) => file)).toEqual(['//files/team/shop/docs/prices.md']);
});
