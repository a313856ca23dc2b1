import { describe, expect, test } from 'vitest';
import { ClaudeSession, filler, text, thinking, toolUse } from '../../support/claude-session';
import { jsonLines } from '../../support/files';
import { profileOf, reportFrom, reportOf, windowAt } from '../../support/profile';

const textsAt = async (profile, call = -1, thread = 0) =>
  (await windowAt(profile, call, thread))
    .filter(({ layer }) => layer !== 'unrecorded')
    .map(({ text }) => text);

const callsOf = async (records, options) => (await reportOf(records, options)).threads[0].calls;

describe('calls', () => {
  test('the records of one response are one call, with the last output count', async () => {
    const { records } = new ClaudeSession().user('Hello.').reply([thinking('Hm.'), text('Hi.')]);
    records[1].message = { ...records[1].message, usage: { ...records[1].message.usage, output_tokens: 1 } };
    records[2].message.usage = { ...records[2].message.usage, output_tokens: 77 };
    expect(await callsOf(records)).toMatchObject([
      { id: 'msg_r2', line: 2, outputTokens: 77, basis: 'billed' },
    ]);
  });

  test('a reply that Claude Code wrote itself is no call', async () => {
    const session = new ClaudeSession().user('Hello.').reply().user('More.');
    session.reply('API Error', { message: { model: '<synthetic>' }, isApiErrorMessage: true });
    expect(await callsOf(session.records)).toHaveLength(1);
  });

  test('usage that is all zero is not a bill', async () => {
    const { records } = new ClaudeSession()
      .user(filler(5))
      .reply('Hi.', { write: 0, usage: { output_tokens: 0 } });
    const [call] = await callsOf(records);
    expect(call.basis).toBe('estimated');
    expect(call.inputTokens).toBeGreaterThan(50);
  });

  test('with iterations, the window is the last message and the totals cover all of them', async () => {
    const turn = (input_tokens, type = 'message') => ({ type, input_tokens, output_tokens: 10 });
    const usage = { iterations: [turn(1000), turn(5000, 'advisor_message'), turn(1200)] };
    const report = await reportOf(new ClaudeSession().user('Hello.').reply('Hi.', { usage }).records);
    expect(report.threads[0].calls[0].inputTokens).toBe(1200);
    expect(report.totals).toMatchObject({ inputTokens: 7200, outputTokens: 30 });
  });

  test('a model that holds more than its listed window has the large one', async () => {
    const session = (tokens) => new ClaudeSession({ model: 'claude-sonnet-4-5', unrecordedTokens: tokens });
    expect((await callsOf(session(90_000).user('Hi.').reply().records))[0].windowTokens).toBe(200_000);
    expect((await callsOf(session(250_000).user('Hi.').reply().records))[0].windowTokens).toBe(1_000_000);
  });
});

describe('windows', () => {
  test('parallel results all reach the next call, though each names another parent', async () => {
    const session = new ClaudeSession().user('Look.');
    session.reply([toolUse('a', 'Read', { file_path: '/depot/a' }), toolUse('b', 'Bash', { command: 'ls' })]);
    session.result('a', 'first', { parentUuid: 'r2' }).result('b', 'second', { parentUuid: 'r3' }).reply();
    const window = await windowAt(await profileOf(session.records));
    expect(window.slice(-2)).toMatchObject([
      { layer: 'retrieved', label: 'Read a', text: 'first' },
      { layer: 'toolResults', label: 'Bash ls', text: 'second' },
    ]);
  });

  test('a rewind leaves the abandoned branch out of the window, but not out of the bill', async () => {
    const session = new ClaudeSession().user('One.').reply('A.').user('Two.').reply('B.');
    const profile = await profileOf(session.user('Three.', { parentUuid: 'r2' }).reply('C.').records);
    expect(await textsAt(profile)).toEqual(['One.', 'A.', 'Three.']);
    expect(profile.analysis.totals.calls).toBe(3);
  });

  test('records that a resume writes again count once', async () => {
    const session = new ClaudeSession().user('One.').reply('A.');
    const repeated = [...session.records];
    const profile = await profileOf([...repeated, ...session.user('Two.').reply().records]);
    expect(await textsAt(profile)).toEqual(['One.', 'A.', 'Two.']);
    expect(profile.analysis.totals.calls).toBe(2);
  });

  test('a compaction leaves the summary and the preserved messages', async () => {
    const session = new ClaudeSession().user('One.').reply('A.').user('Two.').reply('B.');
    session.compact('So far.', { preservedMessages: { anchorUuid: 'r6', uuids: ['r3', 'r4'] } });
    const profile = await profileOf(session.user('Three.').reply().records);
    expect(await textsAt(profile)).toEqual(['So far.', 'Two.', 'B.', 'Three.']);
    expect(reportFrom(profile).threads[0].calls.at(-1).layers.summary).toBeGreaterThan(0);
  });

  test('a microcompaction clears the named results, and is the cause of its break', async () => {
    const session = new ClaudeSession().user('Go.').tool('Bash', { command: 'make' }, filler(400)).reply();
    session.add({
      type: 'system',
      subtype: 'microcompact_boundary',
      microcompactMetadata: { compactedToolIds: ['toolu_r2'] },
    });
    const profile = await profileOf(session.user('On.').reply('Ok.', { read: 20_000, write: 90 }).records);
    expect(await textsAt(profile)).toContain('[Cleared]');
    expect(await textsAt(profile, 1)).toContain(filler(400));
    expect(reportFrom(profile).threads[0].calls.at(-1).cacheBreak.cause).toBe('compaction');
  });

  test('hidden thinking takes the growth that no text explains', async () => {
    const session = new ClaudeSession({ model: 'claude-opus-4-7' }).user('Think.');
    session.reply([thinking(), toolUse('a', 'Bash', { command: 'ls' })], { usage: { output_tokens: 3050 } });
    session.addedTokens += 3000;
    const calls = await callsOf(session.result('a', 'ok').reply().records);
    expect(calls[1].layers.thinking / 3000).toBeCloseTo(1, 1);
    expect(calls[1].layers.unrecorded).toBe(calls[0].layers.unrecorded);
  });

  test('a jump that no block explains is unrecorded, and is not put on a small block', async () => {
    const session = new ClaudeSession().user('One.').reply().user('Two.').reply('Ok.', { write: 9000 });
    const [first, second] = await callsOf(session.records);
    expect(second.layers.user).toBeLessThan(50);
    expect(second.layers.unrecorded - first.layers.unrecorded).toBeGreaterThan(8900);
  });

  test('an image is sized by its pixels, not by its bytes', async () => {
    const head = Buffer.from('89504e470d0a1a0a0000000d49484452000003e8000002ee0802000000', 'hex');
    const source = {
      type: 'base64',
      media_type: 'image/png',
      data: Buffer.concat([head, Buffer.alloc(300_000)]).toString('base64'),
    };
    const [call] = await callsOf(new ClaudeSession().user([{ type: 'image', source }]).reply().records);
    expect(call.estimatedTokens).toBeGreaterThan(900);
    expect(call.estimatedTokens).toBeLessThan(1100);
  });

  test("what Claude Code injects under the user's name is not the user's", async () => {
    const session = new ClaudeSession().user('<system-reminder>Mind the gap.</system-reminder>');
    session.user('Base directory for this skill: /depot/skills/packing\nFold it.', { isMeta: true });
    const window = await windowAt(await profileOf(session.user('Pack it.').reply().records));
    expect(window.map(({ layer }) => layer)).toEqual(['unrecorded', 'system', 'memory', 'user']);
  });

  test('a prompt snapshot makes the system prompt and each tool a block', async () => {
    const tools = [{ name: 'Weigh', description: 'Weighs a parcel.', input_schema: { type: 'object' } }];
    const session = new ClaudeSession({ unrecordedTokens: 600 }).user('Go.');
    session.attachment({ type: 'prompt_snapshot', systemPrompt: ['You sort parcels.'], tools });
    const window = await windowAt(await profileOf(session.reply().records));
    expect(window).toContainEqual(expect.objectContaining({ layer: 'tools', label: 'Weigh' }));
    expect(window).toContainEqual(expect.objectContaining({ layer: 'system', text: 'You sort parcels.' }));
  });
});

describe('sub-agents', () => {
  const launch = { subagent_type: 'Explore', description: 'Find crates', prompt: 'Find every crate.' };
  const main = () => new ClaudeSession().user('Go.').reply([toolUse('t1', 'Task', launch)]);
  const agent = (envelope) =>
    new ClaudeSession({ name: 'a', isSidechain: true, ...envelope }).user(launch.prompt).reply('Two.')
      .records;
  const finish = (session) => session.result('t1', 'Two.').reply().records;

  test.each([
    ['inside the transcript', (records) => [[...records.slice(0, 2), ...agent(), ...records.slice(2)], {}]],
    ['beside it', (records) => [records, { 'agent-x1.jsonl': agent({ agentId: 'x1' }) }]],
    ['in its folder', (records) => [records, { 's1/subagents/agent-x1.jsonl': agent({ agentId: 'x1' }) }]],
  ])('%s get a thread of their own', async (_, layOut) => {
    const [records, sideFiles] = layOut(finish(main()));
    const profile = await profileOf(records, { sideFiles });
    expect(reportFrom(profile).threads).toMatchObject([
      { id: 'main', parentId: null, calls: [{}, {}] },
      { parentId: 'main', title: 'Explore: Find crates', calls: [{ id: 'msg_a2' }] },
    ]);
    expect(await textsAt(profile, 0, 1)).toEqual(['Find every crate.']);
  });

  test("another session's file beside the transcript is left out", async () => {
    const sideFiles = { 'agent-x1.jsonl': agent({ agentId: 'x1', sessionId: 'other' }) };
    expect((await reportOf(finish(main()), { sideFiles })).threads).toHaveLength(1);
  });

  test("a sub-agent's own file has no parent", async () => {
    expect((await reportOf(agent({ agentId: 'x1' }))).threads).toMatchObject([
      { parentId: null, calls: [{}] },
    ]);
  });

  test("a fork's copy of its parent's replies is not billed again", async () => {
    const records = finish(main());
    const inherited = records.slice(0, 2).map((record) => ({ ...record, isSidechain: true, agentId: 'x1' }));
    const own = agent({ agentId: 'x1' }).map((record, index) =>
      index ? record : { ...record, parentUuid: 'r2' },
    );
    const sideFiles = { 's1/subagents/agent-x1.jsonl': [...inherited, ...own] };
    expect((await reportOf(records, { sideFiles })).totals.calls).toBe(3);
  });
});

describe('bad input', () => {
  const { records } = new ClaudeSession().user('One.').reply().user('Two.').reply();
  const clean = jsonLines(records);
  const totalsOf = async (content) => (await reportOf(content)).totals;

  test.each([
    ['a byte order mark', `\ufeff${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['empty lines', `\n${clean.replaceAll('\n', '\n\n')}`],
    ['no last newline', clean.trimEnd()],
    ['a half-written last line', `${clean}{"type":"assi`],
    ['an unknown record type', `${clean}{"type":"weather","uuid":"w"}\n`],
  ])('%s changes no total', async (_, content) => {
    expect(await totalsOf(content)).toEqual(await totalsOf(clean));
  });

  test('reading goes on after a broken line, and reports its number', async () => {
    const report = await reportOf(
      `${jsonLines(records.slice(0, 2))}{"type":\n${jsonLines(records.slice(2))}`,
    );
    expect(report.problems).toMatchObject([{ file: 's1.jsonl', line: 3 }]);
    expect(report.totals.calls).toBe(2);
  });
});
