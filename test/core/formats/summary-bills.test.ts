import { describe, expect, test } from 'vitest';
import { totalsOfThread } from '../../../src/core/analysis/cost/totals';
import { gapOf } from '../../../src/core/model/quantity';
import { checkLimits } from '../../../src/core/report/limits';
import { buildTasks } from '../../../src/core/report/queries/tasks';
import { ClaudeSession } from '../../support/claude-session';
import { profileOf } from '../../support/profile';

const asked = () => new ClaudeSession().user('Count.').reply('Nine.', { read: 0, write: 100_000 });
const compacted = (session = asked()) => session.compact('Counting.').user('Count again.').reply();
const analysisOf = async (records, options = {}) => (await profileOf(records, options)).analysis;
const unbilledIn = async (records, options = {}) =>
  gapOf((await analysisOf(records, options)).totals.gaps, 'unrecordedSummaries')?.calls ?? 0;

describe('a summary without a bill', () => {
  test('makes a part of the cost of the run, its thread and the task that it followed', async () => {
    const analysis = await analysisOf(compacted().records);
    const tasks = buildTasks(analysis, { isRanked: false, count: 9 }).items.map(({ spend }) => spend.totals);
    const all = [analysis.totals, totalsOfThread(analysis, analysis.threads[0]), ...tasks];
    expect(all.map(({ cost }) => cost.state)).toEqual(['atLeast', 'atLeast', 'atLeast', 'known']);
    expect(all.map(({ input }) => input.state)).toEqual(['known', 'known', 'known', 'known']);
  });

  test('adds its window, uncached, to a limit on cost, and nothing to the peak', async () => {
    const analysis = await analysisOf(compacted().records);
    const [peak, cost] = checkLimits(analysis, { maxPeak: 100_000, maxCost: 1 });
    expect(peak).toMatchObject({ value: 100_000, basis: 'billed', isMet: true });
    expect(cost).toMatchObject({ basis: 'estimated', isMet: true });
    expect(cost.value - analysis.totals.costUsd).toBeCloseTo(0.3);
    expect(cost.message).toContain('no bill for the summary of 1 compaction');
  });
});

describe('the summaries without a bill', () => {
  test('of Claude Code count from the compaction on, unless an earlier run paid', async () => {
    expect(await unbilledIn(asked().records)).toBe(0);
    expect(await unbilledIn(asked().compact('Counting.').records)).toBe(1);
    expect(await unbilledIn(compacted(new ClaudeSession()).records)).toBe(0);
  });

  test.each([
    ['compact', 1],
    ['title', 2],
  ])('of Claude Code, with two compactions and a side call for "%s", are %i', async (source, count) => {
    const sent = { model: 'claude-sonnet-4-6' };
    const came = { usage: { input_tokens: 100_000, output_tokens: 900 } };
    const sideFiles = { 's1/subagents/calls.jsonl.record': [{ attachment: { source, sent, came } }] };
    expect(await unbilledIn(compacted(compacted()).records, { sideFiles })).toBe(count);
  });

  const codex = (type, payload) => ({ timestamp: '2026-10-05T09:00:00Z', type, payload });
  const said = (role) => ({ type: 'message', role, content: 'Nine.' });
  const billed = (input_tokens) => codex('token_usage_record', { usage: { input_tokens } });
  const fromServer = {
    message: '',
    replacement_history: [{ type: 'compaction', encrypted_content: 'AAAA' }],
  };

  test.each([
    ['one from the server', [], fromServer, 1],
    ['not one whose usage comes ahead of it', [billed(9100)], fromServer, 0],
    ['not one that was a reply', [], { message: 'Counting.' }, 0],
    ['not a history that was only cut', [], { message: '', replacement_history: [said('user')] }, 0],
  ])('of Codex are %s', async (_, ahead, payload, count) => {
    const turn = [...['user', 'assistant'].map((role) => codex('response_item', said(role))), billed(9000)];
    const records = [codex('session_meta', { id: 'r1' }), ...turn, ...ahead, codex('compacted', payload)];
    expect(await unbilledIn(records)).toBe(count);
  });

  test.each([
    [{}, 1],
    [{ usage: { input: 9000, output: 90 } }, 0],
    [{ fromHook: true }, 0],
  ])('of pi, for a compaction with %j, are %i', async (fields, count) => {
    const reply = { role: 'assistant', content: [{ type: 'text', text: 'Nine.' }], usage: { input: 9000 } };
    const records = [
      { type: 'session', id: 's', cwd: '/shop', timestamp: '2026-10-05T09:00:00Z' },
      { type: 'message', message: { role: 'user', content: 'Count.' } },
      { type: 'message', message: reply },
      { type: 'compaction', summary: 'Counting.', ...fields },
    ];
    expect(await unbilledIn(records)).toBe(count);
  });

  test.each([
    ['<state_snapshot>Counting.</state_snapshot>', 1],
    ['Count again.', 0],
  ])('of Gemini CLI, where "%s" takes the place of the history, are %i', async (content, count) => {
    const records = [
      { sessionId: 's', projectHash: 'p', startTime: '2026-10-05T09:00:00Z' },
      { id: 'a', type: 'user', content: 'Count.' },
      { id: 'b', type: 'gemini', content: 'Nine.', tokens: { input: 9000, output: 2, total: 9002 } },
      { $set: { messages: [{ id: 'c', type: 'user', content }] } },
    ];
    expect(await unbilledIn(records)).toBe(count);
  });

  test.each([
    [{ summary: 'Counting.' }, 1],
    [{}, 0],
  ])('of Copilot Chat, for a round with %j, are %i', async (fields, count) => {
    const result = { metadata: { toolCallRounds: [{ response: 'Nine.', toolCalls: [], ...fields }] } };
    const requests = [{ requestId: 'r', message: { text: 'Count.' }, response: [], result }];
    expect(await unbilledIn([{ responderUsername: 'GitHub Copilot', requests }])).toBe(count);
  });
});
