import { expect, test } from 'vitest';
import { buildCallView } from '../../../src/core/report/queries/call-view';
import { ClaudeSession } from '../../support/claude-session';
import { profileOf, reportOf, windowAt } from '../../support/profile';

// Transcripts that other tools were reported to misread.

const started = (options = {}) => new ClaudeSession(options).user('Count the parcels.');

test('a gateway that leaves the request id empty still gives one call for each message id', async () => {
  const parts = [
    { type: 'text', text: 'Nine.' },
    { type: 'text', text: 'No, ten.' },
  ];
  const { records } = started()
    .reply(parts, { requestId: '' })
    .user('Again.')
    .reply(parts, { requestId: '' });
  expect((await reportOf(records)).totals.calls).toBe(2);
});

test('a bare model id takes its large window from the identity attachment', async () => {
  const windowOf = async (session) =>
    (await reportOf(session.reply().records)).threads[0].calls[0].windowTokens;
  const model = 'claude-sonnet-4-5';
  expect(await windowOf(started({ model }))).toBe(200_000);
  expect(
    await windowOf(started({ model }).attachment({ type: 'model', identity: { modelId: `${model}[1m]` } })),
  ).toBe(1_000_000);
});

test.each([
  [{ postTokens: 4200 }, 4200],
  [{}, null],
])('a file that ends at a compaction (%j) shows its stated size or none', async (metadata, tokens) => {
  const { analysis } = await profileOf(started().reply().compact('Nine parcels.', metadata).records);
  expect(buildCallView(analysis, { thread: 0, call: 0 }).compactedTo).toEqual({ tokens });
});

test('writes to the one-hour cache cost twice the input price, and others 1.25 times', async () => {
  const costOf = async (usage) =>
    (
      await reportOf(
        started().reply('Nine.', { write: 100_000, usage: { output_tokens: 0, ...usage } }).records,
      )
    ).totals.costUsd;
  expect(await costOf({ cache_creation: { ephemeral_1h_input_tokens: 100_000 } })).toBeCloseTo(0.6);
  expect(await costOf({})).toBeCloseTo(0.375);
});

test('a queued message reaches the next call, though its record has no id', async () => {
  const session = started().tool('Bash', { command: 'ls' }, 'crates');
  session.records.push({
    type: 'attachment',
    attachment: { type: 'queued_command', prompt: 'Skip the crates.' },
  });
  const window = await windowAt(await profileOf(session.reply().records));
  expect(window.at(-1)).toMatchObject({ layer: 'user', text: expect.stringContaining('Skip the crates.') });
});
