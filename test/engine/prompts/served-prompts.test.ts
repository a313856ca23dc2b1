import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { AnthropicCounter } from '../../../src/engine/anthropic/counter';
import { ServedPrompts } from '../../../src/engine/prompts/served-prompts';
import { claudeFile, put } from '../../support/agent-homes';
import { MOCK_KEY, startAnthropicMock } from '../../support/anthropic-mock';
import { ClaudeSession } from '../../support/claude-session';
import { scratch } from '../../support/files';
import { commitAll, project, prose, skill } from '../../support/prompts';

/** The process for prompt files, with `folder` of a made-up repository open. */
function serve(files, { folder = '.', isTrusted = true } = {}) {
  const { root, home, atHome } = project(files);
  const served = new ServedPrompts();
  const at = (path) => join(root, path);
  const check = (open = [], changedPaths = [], isTyping = false) =>
    atHome(() =>
      served.check({
        folder: at(folder),
        isWorkspace: true,
        isTrusted,
        isTyping,
        editorSettings: {},
        choices: { startUp: {} },
        open: open.map((entry) => ({ ...entry, file: at(entry.file) })),
        changedPaths: changedPaths.map(at),
      }),
    );
  const lens = async (file, more = {}) => (await check([{ file, ...more }])).views[0].current;
  const budget = async (file) => (await atHome(() => served.open(at(file)))).view.prompt;
  return { served, root, home, at, check, lens, budget };
}

afterEach(() => vi.useRealTimers());

test('a lens counts imports, and says what has changed since HEAD', async () => {
  const { root, at, lens } = serve({ 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': '@a.md', 'a.md': prose(20) });
  const first = await lens('CLAUDE.md');
  expect(first).toMatchObject({
    note: 'with 2 imports · Claude Code always loads it',
    changeTokens: undefined,
  });
  commitAll(root);
  expect((await lens('CLAUDE.md')).changeTokens).toBe(0);
  put(at('a.md'), prose(5));
  const second = await lens('CLAUDE.md');
  expect([second.changeTokens, second.tokens < first.tokens / 3]).toEqual([
    second.tokens - first.tokens,
    true,
  ]);
  commitAll(root);
  expect((await lens('CLAUDE.md')).changeTokens).toBe(0);
});

test('git is not run without trust', async () => {
  const { root, lens } = serve({ 'CLAUDE.md': 'Hi.' }, { isTrusted: false });
  commitAll(root);
  expect((await lens('CLAUDE.md', { text: 'Hello there.' })).changeTokens).toBeUndefined();
});

test("Anthropic's count stands for the prompt under the cursor, until its text changes", async () => {
  const source = (count) =>
    `const mainPrompt = \`${prose(count)}\`;\nconst userPrompt = '${prose(4).replaceAll('\n', ' ')}';`;
  const { served, root, at, check, lens, budget } = serve({ 'a.ts': source(9) });
  commitAll(root);
  const mock = await startAnthropicMock();
  await lens('a.ts', { line: 10 });
  const access = { apiKey: MOCK_KEY, baseUrl: mock.url, cacheFolder: scratch() };
  const { tokens } = await served.count(at('a.ts'), access, new AbortController().signal).finally(mock.close);
  const counted = { label: 'userPrompt', tokens, basis: 'counted' };
  expect(await lens('a.ts', { line: 10 })).toMatchObject(counted);
  expect(await budget('a.ts')).toMatchObject({ tokens, basis: 'counted', sources: [{ tokens }] });
  const [{ sizes }] = (await check([{ file: 'a.ts', text: source(12) }])).views;
  expect(sizes).toMatchObject([{ basis: 'estimated' }, counted]);
  expect(sizes.map(({ changeTokens }) => Math.sign(changeTokens))).toEqual([1, 0]);
  const text = source(9).replace("= 'Every", "= 'Each");
  expect((await lens('a.ts', { line: 10, text })).basis).toBe('estimated');
});

test('a count that hangs is given up after 25 seconds', async () => {
  const mock = await startAnthropicMock();
  const asked = new Promise((resolve) => mock.script.push(resolve));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const counter = new AnthropicCounter({ apiKey: MOCK_KEY, baseUrl: mock.url, cacheFolder: scratch() });
  let failure;
  const counting = counter
    .count({ model: 'claude-sonnet-4-6', messages: [] })
    .catch((error) => (failure = error));
  await asked;
  await vi.advanceTimersByTimeAsync(24_000);
  expect(failure).toBeUndefined();
  await vi.advanceTimersByTimeAsync(2000);
  await counting.finally(mock.close);
  expect(failure.message).toBe('Anthropic did not answer in time.');
});

test("the budget is stacked by source, with the client's own share from its newest run", async () => {
  const files = {
    'CLAUDE.md': '@a.md',
    'a.md': prose(9),
    '.claude/skills/s/SKILL.md': skill('s'),
    '.claude/agents/r.md': skill('r'),
  };
  const { root, home, check, budget } = serve(files);
  const run = put(claudeFile(home, root, 's1'), new ClaudeSession({ cwd: root }).user('Go.').reply().records);
  await check([{ file: 'CLAUDE.md' }]);
  const { sources, tokens, clientShare } = await budget('CLAUDE.md');
  expect(sources.map(({ label }) => label).sort()).toEqual(['Agents', 'CLAUDE.md', 'Skills', 'a.md']);
  expect(sources.reduce((sum, source) => sum + source.tokens, 0)).toBe(tokens);
  expect(clientShare).toEqual({ file: run, tokens: expect.any(Number) });
});

test('a scope is alive once a file for it has been created', async () => {
  const { at, check } = serve({ '.claude/rules/a.md': '---\npaths: web/**\n---\nGo.' });
  expect((await check()).findings).toHaveLength(1);
  put(at('web/deep/a.ts'), '');
  expect((await check([], ['web'])).findings).toEqual([]);
});

test('the panel keeps the start-up context when its file is renamed', async () => {
  const { at, check, budget } = serve({ '.claude/rules/a.md': 'Go.' });
  await check([{ file: '.claude/rules/a.md' }]);
  await budget('.claude/rules/a.md');
  renameSync(at('.claude/rules/a.md'), at('.claude/rules/b.md'));
  await check();
  expect((await budget('.claude/rules/a.md')).always).toMatchObject([{ label: '.claude/rules/b.md' }]);
});

test('without trust, a package lists each file once, and reads no import outside itself', async () => {
  const files = {
    'CLAUDE.md': '@a.md',
    'a.md': 'One.',
    'b.md': 'Two.',
    'AGENTS.md': 'Three.',
    'p/CLAUDE.md': '@../a.md @../b.md @../AGENTS.md',
  };
  const { check, budget } = serve(files, { folder: 'p', isTrusted: false });
  await check([{ file: 'p/CLAUDE.md' }]);
  const { always, notLoaded } = await budget('p/CLAUDE.md');
  const names = [...always, ...notLoaded].map(({ label }) => label);
  expect(names.sort((a, b) => (a < b ? -1 : 1))).toEqual([
    '@../b.md',
    'AGENTS.md',
    'CLAUDE.md',
    'a.md',
    'p/CLAUDE.md',
  ]);
  expect(always.at(-1)).toMatchObject({ label: '@../b.md', tokens: null });
});

test('while a file is typed in, other packages keep their findings and wait for the next whole check', async () => {
  const { check } = serve({ 'AGENTS.md': 'Hi.', 'a/AGENTS.md': prose(200), 'b/CLAUDE.md': '@gone.md' });
  const open = [{ file: 'AGENTS.md', text: prose(400) }];
  const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
  await check([{ file: 'AGENTS.md' }]);
  const quick = await check(open, [], true);
  expect(quick.isPartial).toBe(true);
  expect(rulesOf(quick)).toContain('broken-import');
  expect(rulesOf(quick)).not.toContain('truncated-instructions');
  expect(rulesOf(await check(open))).toContain('truncated-instructions');
});
