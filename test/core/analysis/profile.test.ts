import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { costlyFilesOf } from '../../../src/core/analysis/profile/costly-files';
import { runsOnDays } from '../../../src/core/analysis/profile/period-runs';
import { buildProfile } from '../../../src/core/analysis/profile/workspace-profile';
import { setupEntriesIn } from '../../../src/core/messages/setup-entries';
import { DEFAULT_SETTINGS } from '../../../src/core/model/settings';
import { headline, profileNotes, setupCostWords } from '../../../src/core/wording/profile';
import { OpenTrace } from '../../../src/engine/read/open-trace';
import { CODEX_RUN, fixtureIn } from '../../support/agent-homes';
import { ClaudeSession, filler } from '../../support/claude-session';
import { scratch, traceFile } from '../../support/files';
import { FIXTURES } from '../../support/format-fixtures';
import { setupRun } from '../../support/setup-run';
import { nodeAt, profileOfSessions, scanOf } from '../../support/summaries';

const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
const sumOf = (items, key) => items.reduce((sum, item) => sum + item[key], 0);
const rowOf = ({ setup }, kind, name) => setup.find((row) => row.kind === kind && row.name === name);
const analysisOf = async ({ records }) =>
  (await new OpenTrace(traceFile(records)).profile(DEFAULT_SETTINGS)).analysis;
const reading = (name, options, lines = 200) =>
  setupRun(name, options).tool('Read', { file_path: '/depot/routes.ts' }, filler(lines));

test("every split of all formats' fixtures adds up to their bill", async () => {
  const profile = buildProfile((await scanOf([FIXTURES])).runs(), null, (name) => name);
  const { totals, tree, days, windows } = profile;
  expect(profile.runCount).toBeGreaterThan(30);
  for (const parts of [[tree], days, windows, profile.runs]) {
    expect(sumOf(parts, 'costUsd')).toBeCloseTo(totals.costUsd, 5);
    expect(sumOf(parts, 'tokens') / (totals.inputTokens + totals.outputTokens)).toBeCloseTo(1, 4);
  }
  for (const node of nodesOf(tree)) {
    expect(node.costUsd).toBeGreaterThanOrEqual(0);
    if (node.children) expect(sumOf(node.children, 'costUsd')).toBeCloseTo(node.costUsd, 6);
  }
});

test("a file's node is its block's carry cost, though the run goes on past midnight", async () => {
  const session = reading('a').reply().wait(86_400).user('Go on.').reply('Done.', { read: 0, write: 27_000 });
  const { tree, days, requests } = await profileOfSessions([session]);
  const block = (await analysisOf(session)).threads[0].carried.find(
    ({ block }) => block.layer === 'retrieved',
  );
  expect(nodeAt(tree, 'Retrieved', 'Read', '/depot/routes.ts')).toMatchObject({
    runs: 1,
    costUsd: expect.closeTo(block.costUsd, 6),
  });
  expect([days.length, requests.count]).toEqual([2, 2]);
});

test('a fork pays for what it carries in its own calls, and a whole copy is no run', async () => {
  const fork = reading('a').reply().user('And the crates.').reply();
  const alone = await profileOfSessions([fork]);
  const together = await profileOfSessions([fork, reading('a').reply(), reading('a').reply()]);
  expect(together).toMatchObject({
    runCount: 2,
    copiedCalls: 4,
    totals: { calls: 3 },
    requests: { count: 2 },
  });
  const fileCost = ({ tree }) => nodeAt(tree, 'Retrieved').costUsd;
  expect(fileCost(together)).toBeCloseTo(fileCost(alone), 6);
  expect(together.runs.map(({ calls }) => calls)).toEqual([2, 1]);
});

test('calls without ids are copies only where their times agree too', async () => {
  const log = (timestamp) => [
    { timestamp, request: { model: 'gpt-5.4', messages: [{ role: 'user', content: 'Go.' }] } },
  ];
  const { totals } = await profileOfSessions(
    ['10:00', '10:00', '10:01'].map((time) => log(`2026-10-05T${time}:00Z`)),
  );
  expect(totals.calls).toBe(2);
});

test('equal runs of one file that have neither ids nor times each count', async () => {
  const trial = { traj: ['user', 'assistant'].map((role) => ({ role, content: 'Hello.' })) };
  expect(await profileOfSessions([[trial, trial, trial]])).toMatchObject({ runCount: 3, copiedCalls: 0 });
});

test('a period is set against as many days before it', async () => {
  // Midnight must not pass between making the runs and counting their days.
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2026, 9, 20, 12) });
  onTestFinished(() => void vi.useRealTimers());
  const profile = await profileOfSessions(
    [0, 6, 7, 13, 14].map((daysAgo) => setupRun(`d${daysAgo}`, { daysAgo }).reply()),
    7,
  );
  expect([profile.runCount, profile.earlier.runs]).toEqual([2, 2]);
  expect(headline(profile, 'costUsd')).toMatch(/^Last 7 days · 2 runs · \$[\d.]+, .* in the 7 days before$/);
});

test('an unpriced run adds tokens, and makes the cost a lower bound', async () => {
  const profile = await profileOfSessions([
    setupRun('a').reply(),
    setupRun('b', { model: 'house-model' }).reply(),
  ]);
  expect(profile.totals).toMatchObject({ costUsd: profile.runs[0].costUsd, cost: { state: 'atLeast' } });
  expect(profile.runs[1]).toMatchObject({
    costUsd: null,
    tokens: expect.toSatisfy((tokens) => tokens > 20_000),
  });
  expect(profileNotes(profile)[0]).toContain('house-model');
});

test('a run whose sub-agent is not recorded costs at least its own calls', async () => {
  const session = setupRun('a').tool('Agent', { prompt: 'Count.' }, '9', {
    toolUseResult: { agentId: 'gone' },
  });
  const { runs } = await profileOfSessions([session.reply(), setupRun('b').reply()]);
  expect(runs.map(({ marked }) => marked.costUsd.state)).toEqual(['atLeast', 'known']);
});

test.each([
  ['cd api && uv run pytest -k secret | tail -5', 'pytest'],
  ['TOKEN=secret git -C secret diff secret', 'git diff'],
  ['npm run secret', 'npm run'],
  ['cat secret', 'cat'],
])('`%s` is named %s', async (command, name) => {
  const { tree } = await profileOfSessions([setupRun('a').tool('Bash', { command }, filler(9)).reply()]);
  expect(nodeAt(tree, 'Tool results', 'Bash').children.map((node) => node.name)).toEqual([name]);
});

test('a command that prints an existing file is named for the file', async () => {
  const cwd = scratch({ 'a.ts': '' });
  const { tree } = await profileOfSessions([
    setupRun('a', { cwd }).tool('Bash', { command: 'sed -n 1,9p a.ts' }, filler(9)).reply(),
  ]);
  expect(nodeAt(tree, 'Tool results', 'Bash').children[0].name).toMatch(/\/a\.ts$/);
});

test.each([
  ['a call', 'skill', 'weigh', (run) => run.tool('Skill', { skill: 'weigh' }, 'ok')],
  ['its short name', 'plugin', 'crates', (run) => run.tool('Skill', { skill: 'stack' }, 'ok')],
  ['a slash command', 'skill', 'weigh', (run) => run.user('<command-name>/weigh</command-name>')],
  [
    'its body',
    'skill',
    'weigh',
    (run) => run.user('Base directory for this skill: /x/weigh\n\nWeigh.', { isMeta: true }),
  ],
  ['its file', 'skill', 'weigh', (run) => run.tool('Bash', { command: 'cat .agents/weigh/SKILL.md' }, 'ok')],
  ['a delegation', 'agent', 'courier', (run) => run.tool('Agent', { subagent_type: 'courier' }, 'ok')],
  ['a tool', 'server', 'post', (run) => run.tool('mcp__post__send', {}, 'ok')],
  [
    'a script',
    'server',
    'post',
    (run) => run.tool('exec', { input: 'await tools.mcp__post__send({})' }, 'ok'),
  ],
])('use is seen in %s', async (_, kind, name, use) => {
  const profile = await profileOfSessions([use(setupRun('a')).reply(), setupRun('b').reply()]);
  expect(rowOf(profile, kind, name)).toMatchObject({ loadedRuns: 2, usedRuns: 1 });
  expect(rowOf(profile, 'skill', 'label').usedRuns).toBe(0);
});

test('what a trace cannot show is unknown: the use of a file, and the cost of what is not listed', async () => {
  const old = new ClaudeSession().user('Post it.').tool('mcp__post__send', {}, 'ok').reply();
  const codex = fixtureIn('/depot', CODEX_RUN)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const profile = await profileOfSessions([old, codex]);
  expect(setupCostWords(rowOf(profile, 'server', 'post'), 'costUsd')).toBe('unknown');
  expect(rowOf(profile, 'instructions', '/depot/AGENTS.md')).toMatchObject({ loadedRuns: 1, usedRuns: null });
});

test("Codex's listing is split, without the notes that follow it", () => {
  const text =
    '<skills_instructions>\n### Available skills\n- weigh: Weighs. (file: a)\n- label: (file: b)\n### How to use skills\n- Discovery: Look.\n';
  expect(setupEntriesIn({ layer: 'memory', kind: 'text', text }).map(({ name }) => name)).toEqual([
    'weigh',
    'label',
  ]);
});

test("a heading in a server's instructions is no server, and a skill may have any name", async () => {
  const session = new ClaudeSession()
    .user('Go.')
    .attachment({
      type: 'mcp_instructions_delta',
      addedNames: ['post office'],
      addedBlocks: ['## post office\nSends.\n## Limits\nFew.'],
    })
    .attachment({ type: 'skill_listing', names: ['wägen'], content: '- wägen: Weighs.\n- Note: twice.' });
  session.addedTokens += 100;
  const { setup } = await profileOfSessions([session.reply()]);
  expect(setup.map(({ name }) => name).sort()).toEqual(['post_office', 'wägen']);
});

test('turning off is advised from three runs that did without', async () => {
  const changesOf = async (names) =>
    (await profileOfSessions(names.map((name) => setupRun(name).reply()))).changes;
  expect(await changesOf(['a', 'b'])).toEqual([]);
  expect(await changesOf(['a', 'b', 'c'])).toMatchObject([
    { title: 'Turn off 2 skills that 3 or more runs loaded and none used', lever: 'setting' },
  ]);
});

test.each([
  [12_000, 0],
  [18_000, 1],
])('a file of %i lines makes %i costly files', async (lines, count) => {
  const folder = scratch({ 'a.jsonl': reading('a', {}, lines).reply().records });
  const runs = runsOnDays((await scanOf([join(folder, 'a.jsonl')])).runs(), () => true);
  expect(costlyFilesOf(runs)).toHaveLength(count);
});

test.each([
  [3, undefined],
  [4, '2 skills and 1 agent listed and never used'],
])('one run with %i tool calls has the finding %s', async (count, title) => {
  const session = setupRun('a').tool('Skill', { skill: 'weigh' }, 'ok');
  for (let n = 1; n < count; n++) session.tool('Bash', { command: `./count ${n}` }, 'ok');
  const { findings } = await new OpenTrace(traceFile(session.reply().records)).profile(DEFAULT_SETTINGS);
  expect(findings.find(({ rule }) => rule === 'unused-setup')?.title).toBe(title);
});
