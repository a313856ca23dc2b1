import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze } from '../../../src/core/analysis/analyze';
import { DEFAULT_SETTINGS } from '../../../src/core/model/settings';
import { OpenTrace } from '../../../src/engine/read/open-trace';
import { arbitraryRecords } from '../../support/arbitrary-session';
import { ClaudeSession, filler } from '../../support/claude-session';
import { scratch } from '../../support/files';
import { FORMAT_FIXTURES, recordsOf } from '../../support/format-fixtures';
import { jsonLines } from '../../support/json-lines';
import { profileOf } from '../../support/profile';
import { at, claude, gpt, marked, messagesOf, RULES_TEXT } from '../../support/requests';
import { InputError } from '../../../src/core/basics/input-error';

/** All that the analysis found, with blocks as their ids. */
function digestOf({ threads, totals }) {
  const idsOf = (list) => list.map(({ block }) => block.id);
  return {
    totals,
    threads: threads.map(({ calls, carried, totals, instructions }) => ({
      totals,
      instructions: instructions.map(({ mentions, breaches, ...instruction }) => ({
        ...instruction,
        mentions: mentions.map(({ carried, ...mention }) => [
          carried.block.id,
          carried.slots.length,
          mention,
        ]),
        breaches: breaches.map(({ block, ...breach }) => [block.id, breach]),
      })),
      calls: calls.map(({ call, preamble, history, entered, left, ...facts }) => ({
        ...facts,
        id: call.id,
        ends: [preamble?.offsetTokens, history?.offsetTokens],
        entered: idsOf(entered),
        left: idsOf(left),
      })),
      carried: carried.map((item) => [
        item.block.id,
        item.tokens,
        item.costUsd,
        item.slots.map(({ offsetTokens, firstCall, lastCall }) => [offsetTokens, firstCall, lastCall]),
      ]),
    })),
  };
}

/** Appends the records one at a time, and gives the analysis after each. */
async function* analysesOf(records) {
  const file = join(scratch(), 'run.jsonl');
  writeFileSync(file, '');
  const trace = new OpenTrace(file);
  for (const record of records) {
    appendFileSync(file, jsonLines([record]));
    const profile = await trace.profile(DEFAULT_SETTINGS).catch((error) => {
      expect(error).toBeInstanceOf(InputError);
    });
    if (profile?.analysis) yield profile.analysis;
  }
}

async function expectSameAsFromTheStart(records) {
  for await (const analysis of analysesOf(records))
    expect(digestOf(analysis)).toEqual(digestOf(analyze(analysis.trace, DEFAULT_SETTINGS)));
}

test('after every record, the resumed analysis equals one from the start', () =>
  fc.assert(fc.asyncProperty(arbitraryRecords, expectSameAsFromTheStart), { numRuns: 25 }));

test.each(FORMAT_FIXTURES.filter(({ name }) => name.endsWith('.jsonl')))(
  'so it does for $formatId: $name',
  ({ file }) => expectSameAsFromTheStart(recordsOf(readFileSync(file))),
);

test('so it does for the predicted cache of interleaved requests without a bill', () => {
  const request = fc.record({
    topic: fc.constantFrom('parcel', 'crate'),
    effort: fc.constantFrom('low', 'low', 'high'),
    gapSeconds: fc.constantFrom(10, 10, 0, -30, -100, 4000),
  });
  const recordsFor = (model, requests) => {
    const turns = { parcel: 0, crate: 0 };
    let seconds = 0;
    return requests.map(({ topic, effort, gapSeconds }) => {
      const messages = messagesOf(turns[topic]++, topic);
      seconds += gapSeconds;
      return model === 'claude'
        ? claude(0, { messages, output_config: { effort } }, seconds)
        : gpt(model, 0, { messages, reasoning_effort: effort }, seconds);
    });
  };
  return fc.assert(
    fc.asyncProperty(fc.constantFrom('claude', 'gpt-5.4'), fc.array(request, { maxLength: 8 }), (...given) =>
      expectSameAsFromTheStart(recordsFor(...given)),
    ),
    { numRuns: 20 },
  );
});

test('so it does where a later request changes the order or the times of those before it', async () => {
  const request = (topic, turn, seconds) =>
    claude(0, { system: marked(RULES_TEXT), messages: messagesOf(turn, topic) }, seconds);
  const [first, second] = [request('parcel', 0, 30), request('crate', 0, 10)];
  // With a time missing, the file's order counts.
  const untimed = { ...request('parcel', 2, 0), timestamp: undefined };
  await expectSameAsFromTheStart([first, second, request('parcel', 1, 40), untimed]);
  // A call that runs backwards puts the time of the one before it in doubt, and with it an expiry.
  await expectSameAsFromTheStart([
    untimed,
    request('crate', 0, 0),
    request('box', 0, 4000),
    request('parcel', 3, 4010),
    request('box', 1, 20),
  ]);
});

test('so it does where a bill follows its call, or never comes', () => {
  const record = (type, payload) => ({ timestamp: at(0), type, payload });
  const said = (role, text) =>
    record('response_item', { type: 'message', role, content: [{ type: 'text', text }] });
  const turnOf = ([effort, isBilled], turn) => {
    const usage = { input_tokens: 4000 + 1500 * turn, output_tokens: 9, total_tokens: turn + 1 };
    const info = { last_token_usage: usage, total_token_usage: usage };
    return [
      record('turn_context', { model: 'gpt-5.4', effort }),
      said('user', filler(90, `round ${turn}`)),
      said('assistant', 'It is on its shelf.'),
      ...(isBilled ? [record('event_msg', { type: 'token_count', info })] : []),
    ];
  };
  const turns = fc.array(fc.tuple(fc.constantFrom('low', 'high'), fc.boolean()), { maxLength: 6 });
  return fc.assert(
    fc.asyncProperty(turns, (given) =>
      expectSameAsFromTheStart([record('session_meta', { id: 'depot' }), ...given.flatMap(turnOf)]),
    ),
    { numRuns: 20 },
  );
});

test('so it does for rules that are given, broken, said again, allowed and lifted', () => {
  const push = (session) => session.tool('Bash', { command: 'git push' }, 'Pushed.').reply();
  const session = push(new ClaudeSession().user("Sort the parcels by weight. Don't push. Never use sudo."));
  push(session.user('I said no pushing.'));
  push(session.user('Now label the crates, and push that.'));
  session.compact('Never use sudo.').reply().user('Forget that rule.').reply();
  return expectSameAsFromTheStart(session.records);
});

test('so it does where a late record changes a settled call', () => {
  const session = new ClaudeSession().user('Sort the parcels.').reply('One.');
  const first = session.records.at(-1);
  session.user('Go on.').reply('Two.').user('And on.').reply('Three.');
  const usage = { ...first.message.usage, output_tokens: 900 };
  return expectSameAsFromTheStart([
    ...session.records,
    { ...first, uuid: 'late', parentUuid: first.uuid, message: { ...first.message, content: [], usage } },
  ]);
});

test('an appended call leaves the settled calls as they are', async () => {
  const session = new ClaudeSession().user('Sort the parcels.');
  for (let step = 0; step < 6; step++) session.tool('Bash', { command: `make ${step}` }, filler(20));
  const seen = new Set();
  for await (const { threads } of analysesOf(session.reply().records))
    for (const facts of threads[0].calls) seen.add(facts);
  // Each of the seven calls is worked on when it is the last, and once more when the next has come.
  expect(seen.size).toBe(2 * 7 - 1);
});

test('a bill changes no estimate', () =>
  fc.assert(
    fc.asyncProperty(arbitraryRecords, fc.constantFrom(0.5, 3), async (records, factor) => {
      const scale = (key, value) => (key.endsWith('input_tokens') ? Math.ceil(value * factor) : value);
      const estimatesOf = async (own) =>
        (await profileOf(own)).analysis.threads.flatMap(({ calls }) =>
          calls.map((facts) => facts.estimatedTokens),
        );
      expect(await estimatesOf(JSON.parse(JSON.stringify(records), scale))).toEqual(
        await estimatesOf(records),
      );
    }),
    { numRuns: 30 },
  ));
