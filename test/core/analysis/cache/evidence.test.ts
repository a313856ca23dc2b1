import { expect, test } from 'vitest';
import { answer } from '../../../../src/core/report/queries';
import { ClaudeSession, filler, text, thinking, toolUse } from '../../../support/claude-session';
import { cacheOf } from '../../../support/requests';

// Transcripts that hold usage, and neither the system prompt nor the tools.

const FLOOR = { read: 12_000, write: 16_000 };
const oneHour = (write) => ({ cache_creation: { ephemeral_1h_input_tokens: write } });
const stating = (type) => ({ diagnostics: { cache_miss_reason: { type } } });

function started(options = {}, firstReply = {}) {
  return new ClaudeSession(options)
    .user('Count the parcels.')
    .tool('Bash', { command: 'ls' }, filler(300))
    .reply('Counted.', firstReply);
}

const breakOf = async (session) => (await cacheOf(session.records)).last.cacheBreak;

test('a pause is held against the lifetime that was billed', async () => {
  const short = started()
    .wait(20 * 60)
    .user('Go on.')
    .reply('Done.', FLOOR);
  expect(await breakOf(short)).toMatchObject({
    cause: 'expired',
    certainty: 'inferred',
    tokenOffset: 12_000,
  });
  const long = { write: 6000, usage: oneHour(6000) };
  const paused = (minutes) =>
    started({}, long)
      .wait(minutes * 60)
      .user('Go on.')
      .reply('Done.', { read: 0, write: 28_000 });
  expect((await breakOf(paused(20))).cause).toBe('unknown');
  expect((await breakOf(paused(70))).cause).toBe('expired');
});

test('under mixed lifetimes a short pause explains only the loss of the short-lived part', async () => {
  const paused = (read) =>
    new ClaudeSession()
      .user('Count the parcels.')
      .reply([toolUse('t1', 'Bash')], { write: 30_000, usage: oneHour(12_000) })
      .wait(20 * 60)
      .result('t1', 'ok')
      .reply('Done.', { read, write: 30_100 - read });
  expect((await breakOf(paused(12_000))).cause).toBe('expired');
  expect((await breakOf(paused(0))).cause).toBe('unknown');
});

test("the provider's reason comes before the pause", async () => {
  const session = started()
    .wait(900)
    .user('Go on.')
    .reply('Done.', { ...FLOOR, message: stating('tools_changed') });
  expect(await breakOf(session)).toMatchObject({ cause: 'tools-changed', certainty: 'stated' });
});

test('changed messages at a compaction are that compaction', async () => {
  const session = started()
    .compact('We counted.')
    .reply('Done.', { read: 12_000, write: 8100, message: stating('messages_changed') });
  expect(await breakOf(session)).toMatchObject({ cause: 'compaction', certainty: 'stated' });
});

test('a loaded tool is the cause only where reading stopped ahead of the messages', async () => {
  const loaded = (bill) =>
    started()
      .user('Find a van.')
      .tool('ToolSearch', {}, [{ type: 'tool_reference', tool_name: 'van' }])
      .reply('Found.', bill);
  expect((await breakOf(loaded(FLOOR))).cause).toBe('tools-changed');
  expect((await breakOf(loaded({ read: 23_000, write: 5000 }))).cause).toBe('unknown');
});

test.each([
  ['claude-sonnet-4-5', 'thinking-dropped'],
  ['claude-sonnet-4-6', 'history-edited'],
])('a new prompt after thinking on %s: %s', async (model, cause) => {
  const session = new ClaudeSession({ model })
    .user('Count the parcels.')
    .reply([thinking(filler(20)), toolUse('t1', 'Bash')])
    .result('t1', filler(300))
    .reply('Counted.')
    .user('Again.')
    .reply([thinking('Once more.'), text('Done.')], { read: 20_000, write: 5500 });
  expect((await breakOf(session)).cause).toBe(cause);
});

test('thinking that starts in a later turn is a changed setting, where the model does not choose', async () => {
  const toggled = (model) =>
    started({ model })
      .user('Think hard.')
      .reply([thinking('Well.'), text('Done.')], FLOOR);
  expect((await breakOf(toggled('claude-opus-4-5'))).cause).toBe('settings-changed');
  expect((await breakOf(toggled('claude-opus-4-6'))).cause).not.toBe('settings-changed');
});

test('a resume and a new version are named', async () => {
  const resumed = started().user('<command-name>/exit</command-name>').user('Go on.').reply('Done.', FLOOR);
  expect(await breakOf(resumed)).toMatchObject({
    cause: 'system-changed',
    evidence: expect.stringContaining('resumed'),
  });
  const updated = started()
    .user('Go on.')
    .reply('Done.', { ...FLOOR, version: '2.1.201' });
  expect((await breakOf(updated)).evidence).toContain('from 2.1.200 to 2.1.201');
});

test('a window that shrank was edited', async () => {
  const session = started().user('Go on.').reply('Done.', { read: 20_000, write: 900 });
  expect(await breakOf(session)).toMatchObject({ cause: 'history-edited', certainty: 'inferred' });
});

test('a rewind is no fault', async () => {
  const session = new ClaudeSession().user('Count the parcels.').reply('Counted.');
  const parentUuid = session.lastUuid;
  session
    .user(filler(300))
    .reply('Read.')
    .user('Try again.', { parentUuid })
    .reply('Done.', { read: 20_000, write: 30 });
  const { last, findings } = await cacheOf(session.records);
  expect(last.cacheBreak.cause).toBe('rewind');
  expect(findings).toMatchObject([{ severity: 'info', costUsd: undefined }]);
});

test('misses seconds apart with reads stuck at one value are unknown', async () => {
  const session = started()
    .user('Go on.')
    .reply([toolUse('t1', 'Bash')]);
  session
    .result('t1', 'ok')
    .reply('Done.', FLOOR)
    .user('And?')
    .reply('Done.', { read: 12_000, write: 16_100 });
  const { calls } = await cacheOf(session.records);
  expect(calls.slice(-2).map(({ cacheBreak }) => cacheBreak.cause)).toEqual(['unknown', 'unknown']);
});

test.each([
  [0, 'It read nothing.'],
  [12_000, 'It stopped reading ahead of the recorded messages.'],
  [23_000, 'It stopped reading among the messages.'],
])('a miss at a prompt that read %i tokens has a place, and no cause', async (read, place) => {
  expect(
    await breakOf(
      started()
        .user('Go on.')
        .reply('Done.', { read, write: 28_000 - read }),
    ),
  ).toMatchObject({ cause: 'unknown', evidence: expect.stringContaining(place) });
});

test('unknown breaks are a warning with their cost, and say what three quarters of them share', async () => {
  const findingAfter = async (atPrompts, withinTurns) => {
    const session = started();
    const miss = () => session.reply([toolUse('t', 'Bash')], { read: 0, write: session.storedTokens + 100 });
    for (let n = 0; n < atPrompts; n++) {
      session.user('Go on.');
      miss();
    }
    for (let n = 0; n < withinTurns; n++) {
      session.result('t', 'ok');
      miss();
    }
    return (await cacheOf(session.records)).findings[0];
  };
  const finding = await findingAfter(3, 1);
  expect(finding.severity).toBe('warning');
  expect(finding.costUsd).toBeGreaterThan(0.3);
  expect(finding.message).toContain('3 of the 4 follow a prompt. All 4 read nothing.');
  expect((await findingAfter(2, 1)).message).not.toContain('follow a prompt');
});

test('a longer lifetime is not credited with a loss that the provider blames on the tools', async () => {
  const { last, profile } = await cacheOf(
    started()
      .wait(900)
      .user('Go on.')
      .reply('Done.', { read: 0, write: 28_000, message: stating('tools_changed') }).records,
  );
  expect(last.cacheBreak).toMatchObject({ otherCauses: ['expired'], savedAloneUsd: 0 });
  expect((await answer(profile, 'replay', { policy: { cacheTtl: '1h' } })).savedUsd).toBeLessThan(0);
});

test('without times, expiry is not ruled out', async () => {
  const { records } = started().user('Go on.').reply('Done.', FLOOR);
  const untimed = records.map((record) => ({ ...record, timestamp: undefined }));
  expect(await breakOf({ records: untimed })).toMatchObject({
    cause: 'unknown',
    evidence: expect.stringContaining('expiry cannot be judged'),
  });
});

test('repeats of one cause are one finding with their total', async () => {
  const session = started().wait(600).user('Go on.').reply('Done.', { read: 0, write: 30_000 });
  session.wait(840).user('Go on.').reply('Done.', { read: 0, write: 30_020 });
  const { calls, findings } = await cacheOf(session.records);
  const [first, second] = calls.flatMap(({ cacheBreak }) => cacheBreak ?? []);
  expect(findings).toMatchObject([
    { tokens: first.lostTokens + 30_000, costUsd: first.extraCostUsd + second.extraCostUsd },
  ]);
  expect(findings[0].message).toMatch(
    /^2 calls lost [\d.]+k cached tokens in all, and call 4 lost the most: 30k\. The call came 14 min after the one before/,
  );
});

test('the markers of a logged request are placed in its window', async () => {
  const session = new ClaudeSession({ unrecordedTokens: 4000 }).user('Count the parcels.');
  const value = { type: 'ephemeral', ttl: '1h' };
  const cacheControl = [
    ['system', 0],
    ['messages', 0, 'content', 0],
  ].map((path) => ({ path, value }));
  session.records.push(
    {
      type: 'api-request-shape',
      shapeHash: 'h',
      shape: { system: [text(filler(200)), text('Today.')], tools: [] },
    },
    { type: 'api-request', id: 'q1', shapeHash: 'h', params: {}, keep: 0, tail: ['m'], cacheControl },
  );
  const { profile } = await cacheOf(session.reply('Counted.', { requestRef: 'q1' }).records);
  const { cache, segments, inputTokens } = await answer(profile, 'call', { at: { thread: 0, call: 0 } });
  expect(cache.markers).toEqual([
    { tokenOffset: segments[0].tokens, ttl: '1h', isAutomatic: false },
    { tokenOffset: inputTokens, ttl: '1h', isAutomatic: false },
  ]);
});
