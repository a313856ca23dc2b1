import { expect, test } from 'vitest';
import { filler } from '../../../support/claude-session';
import { cacheOf, claude, gpt, marked, MARKER, messagesOf, RULES_TEXT } from '../../../support/requests';

const findingsOf = async (records) => (await cacheOf(records)).findings;
const rulesOf = async (records) => (await findingsOf(records)).map(({ rule }) => rule);

/** Three conversations of one question each. */
const questions = (changesOf, secondsApart = 30) =>
  ['van', 'crate', 'label'].map((topic, n) =>
    claude(0, { messages: messagesOf(0, topic), ...changesOf(n) }, n * secondsApart),
  );

const SHARED = { system: marked(RULES_TEXT), cache_control: undefined };

test('conversations that share a marked system prompt read it, and draw no finding', async () => {
  const { calls, findings } = await cacheOf(questions(() => SHARED));
  expect(calls.map((call) => call.cacheReadTokens > 0)).toEqual([false, true, true]);
  expect(findings).toEqual([]);
});

test('cache-break: a timestamp is quoted, with its own remedy', async () => {
  const lines = [0, 1, 2].map((turn) => claude(turn, { system: `Now: 09:00:0${turn}\n${RULES_TEXT}` }));
  const [finding, ...others] = await findingsOf(lines);
  expect(others).toEqual([]);
  expect(finding).toMatchObject({
    rule: 'cache-break',
    line: 3,
    remedy: expect.stringContaining('Send the time in the newest user message'),
  });
  expect(finding.message).toContain('“09:00:01” became “09:00:02”');
});

test('cache-break: the longer lifetime is advised only where it outlasts the pause', async () => {
  const remedyAfter = async (seconds) => (await findingsOf([claude(0), claude(1, {}, seconds)]))[0].remedy;
  expect(await remedyAfter(1200)).toContain('The 1h lifetime');
  expect(await remedyAfter(4000)).not.toContain('lifetime');
});

test('cache-off: the saving is what markers would have brought', async () => {
  const run = (changes) => cacheOf([0, 1, 2].map((turn) => claude(turn, changes)));
  const [off, on] = [await run({ cache_control: undefined }), await run({})];
  expect(off.findings).toMatchObject([
    { rule: 'cache-off', severity: 'warning', tokens: on.report.totals.cacheReadTokens },
  ]);
  expect(off.findings[0].costUsd).toBeCloseTo(off.report.totals.costUsd - on.report.totals.costUsd, 9);
});

test('cache-off: silent where markers would not pay, or the provider needs none', async () => {
  const off = { cache_control: undefined };
  expect(await rulesOf([claude(0, off), claude(1, off, 900)])).toEqual([]);
  expect(await rulesOf([claude(0, { ...off, system: 'Be brief.', tools: [] })])).toEqual([]);
  expect(await rulesOf([gpt('gpt-6-sol', 0), gpt('gpt-6-sol', 1)])).toEqual([]);
});

test('cache-too-short: the minimum is that of the model', async () => {
  const request = (model) => [claude(0, { ...SHARED, system: marked(filler(100)), tools: [], model })];
  expect(await findingsOf(request('claude-haiku-4-5'))).toMatchObject([
    { rule: 'cache-too-short', message: expect.stringContaining('nothing under 4096') },
  ]);
  expect(await rulesOf(request('claude-sonnet-4-6'))).toEqual([]);
});

test('cache-too-short: silent on a conversation that grows past the minimum', async () => {
  const small = { model: 'claude-haiku-4-5', system: 'Be brief.', tools: [] };
  expect(await rulesOf([0, 1, 2, 3].map((turn) => claude(turn, small)))).toEqual([]);
});

test('cache-invalid-markers: a fifth marker, and a long lifetime after a short one', async () => {
  const system = (count) => Array.from({ length: count }, (_, n) => marked(filler(80, `part ${n}`))).flat();
  expect(await rulesOf([claude(0, { system: system(3) })])).toEqual([]);
  expect(await findingsOf([claude(0, { system: system(4) })])).toMatchObject([
    { severity: 'error', title: 'Too many cache markers' },
  ]);
  const late = { system: system(1), cache_control: { ...MARKER, ttl: '1h' } };
  expect(await rulesOf([claude(0, late)])).toEqual(['cache-invalid-markers']);
});

test('cache-late-marker: only the question is marked, so the shared system prompt is never read', async () => {
  const { findings, last } = await cacheOf(questions(() => ({})));
  expect(findings).toMatchObject([
    { rule: 'cache-late-marker', line: 2, tokens: 2 * (last.layers.tools + last.layers.system) },
  ]);
  expect(await rulesOf(questions(() => ({}), 900))).toEqual([]);
});

test('cache-parallel-writes: first calls sent at once each write the prefix', async () => {
  const { findings, last } = await cacheOf(questions(() => SHARED, 0.01));
  expect(findings).toMatchObject([{ rule: 'cache-parallel-writes', tokens: 2 * last.cacheWriteTokens }]);
});

test('cache-volatile-prefix: an id that differs between conversations, and not other edits', async () => {
  const opening = (words) => questions((n) => ({ ...SHARED, system: marked(`${words[n]}\n${RULES_TEXT}`) }));
  expect(await findingsOf(opening(['Run a81f09c2', 'Run 77d0e4b1', 'Run c3a95f60']))).toMatchObject([
    { rule: 'cache-volatile-prefix', message: expect.stringContaining('2 conversations') },
  ]);
  expect(await rulesOf(opening(['You drive.', 'You pack.', 'You print.']))).toEqual([]);
});

test('in a saved list of requests, a finding stands at the block that differs', async () => {
  const lines = [claude(0), claude(1, { system: `Be brief.\n${RULES_TEXT}` })];
  const saved = JSON.stringify(
    lines.map(({ request }) => request),
    null,
    2,
  );
  const [finding] = await findingsOf(saved);
  expect(saved.split('\n')[finding.line - 1]).toContain('"system": "Be brief.');
});
