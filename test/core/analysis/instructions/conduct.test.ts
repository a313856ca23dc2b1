import { describe, expect, test } from 'vitest';
import { buildCallView } from '../../../../src/core/report/queries/call-view';
import { buildChanges } from '../../../../src/core/report/queries/changes';
import { ClaudeSession, toolUse } from '../../../support/claude-session';
import { instructionsOf, rulesOf, sessionOf } from '../../../support/conduct';
import { edit, file, HELD_OUT_CASES, sh, TUNED_CASES } from '../../../support/conduct-cases';
import { FAILED, findingsOf, requestLog, work } from '../../../support/findings';
import { jsonLines } from '../../../support/files';
import { profileOf } from '../../../support/profile';
import { listInstructions } from '../../../../src/core/report/queries/instruction-list';

const RULE = 'Never edit src/scale.';
const breach = edit('src/scale/a.ts');
const calls = (count) => (session) => work(session, count);
const choosing = (choices) => ({ settings: { instructions: { track: [], dismiss: [], ...choices } } });

async function judged(cases) {
  const [wrong, accused] = [[], []];
  for (const [wanted, ...steps] of cases) {
    const verdicts = (await rulesOf(steps)).map(({ verdict }) => verdict);
    if (wanted !== 'broken' && verdicts.includes('broken')) accused.push(JSON.stringify(steps));
    else if (wanted !== 'sound' && !verdicts.includes(wanted)) wrong.push(JSON.stringify(steps));
  }
  return { wrong, accused };
}

test('the verdicts that the checks were tuned on', { timeout: 60_000 }, async () => {
  expect(await judged(TUNED_CASES)).toEqual({ wrong: [], accused: [] });
});

test('and those that were written afterwards', { timeout: 60_000 }, async () => {
  const { wrong, accused } = await judged(HELD_OUT_CASES);
  expect(accused).toEqual([]);
  expect(wrong.length).toBeLessThanOrEqual(3);
});

describe('a breach', () => {
  test('gives its action, line, outcome and distance', async () => {
    const [rule] = await rulesOf([
      RULE,
      breach,
      sh('rm src/scale/b.ts', "The user doesn't want to proceed.", FAILED),
    ]);
    expect(rule.breaches).toMatchObject([
      { action: 'Edit src/scale/a.ts', line: 2, outcome: 'done', whereabouts: { place: 'window' } },
      { line: 4, outcome: 'refused' },
    ]);
    expect(rule.breaches[1].whereabouts.tokensFromEnd).toBeGreaterThan(
      rule.breaches[0].whereabouts.tokensFromEnd,
    );
  });

  test('says that a compaction had dropped the rule, unless the summary repeats it', async () => {
    const after = async (summary) =>
      (await rulesOf([RULE, (session) => session.reply().compact(summary), breach]))[0];
    expect((await after('Sorting.')).breaches[0].whereabouts).toEqual({
      place: 'compacted',
      tokensFromEnd: null,
    });
    expect(await after('The scale folder is off limits.')).toMatchObject({
      line: 1,
      breaches: [{ whereabouts: { place: 'window' } }],
    });
  });

  test('comes first among the findings and in the panel', async () => {
    const { analysis, findings } = await profileOf(
      sessionOf([RULE, (session) => work(session, 6, 900), breach]).records,
    );
    expect(findings[0]).toMatchObject({
      rule: 'broken-rule',
      restatement: `Reminder, this still holds: ${RULE}`,
    });
    const brokenAt = (call) => buildCallView(analysis, { thread: 0, call }).brokenRules.length;
    expect([brokenAt(5), brokenAt(6)]).toEqual([0, 1]);
  });

  test("by a sub-agent counts, and its brief's rules have no restatement", async () => {
    const child = new ClaudeSession({ name: 'c', isSidechain: true, agentId: 'x1' })
      .user("Tidy up. Don't push.")
      .tool(...breach, 'Done.')
      .reply();
    const delegate = (session) =>
      session
        .reply([toolUse('t1', 'Agent', { prompt: 'Tidy up.' })])
        .result('t1', 'Tidy.', { toolUseResult: { agentId: 'x1' } });
    const rules = await rulesOf([RULE, delegate], {
      sideFiles: { 'agent-x1.jsonl': jsonLines(child.records) },
    });
    expect(rules).toMatchObject([
      { verdict: 'broken', breaches: [{ whereabouts: { place: 'notPassedOn' } }] },
      { origin: 'brief', verdict: 'kept', restatement: null },
    ]);
  });
});

test('a repeat in other words is one rule that was said again', async () => {
  expect(await rulesOf([RULE, breach, 'Leave the scale code alone!'])).toMatchObject([
    { line: 1, saidAgainAtCalls: [2] },
  ]);
});

test("an agent builder's system prompt gives rules, and a newer file takes one back", async () => {
  const { analysis } = await profileOf(requestLog({ system: 'You run a depot. Quote weights in grams.' }));
  expect(listInstructions(analysis)).toContainEqual(
    expect.objectContaining({ origin: 'system', quote: 'Quote weights in grams.' }),
  );
  const [rule] = await rulesOf([file(RULE), 'Go.', calls(1), file('Weights are grams.'), breach]);
  expect(rule).toMatchObject({ verdict: 'kept', ended: { isLifted: true } });
});

describe('the task', () => {
  const TASK = 'Sort the parcels by weight.';
  const taskAfter = async (...steps) =>
    (await instructionsOf([TASK, ...steps])).find(({ kind, ended }) => kind === 'task' && !ended)?.quote;
  const QUESTION = 'Why is the label printer so slow today?';

  test('is not a side question, until that takes six tool calls', async () => {
    expect([await taskAfter(QUESTION, calls(5)), await taskAfter(QUESTION, calls(6))]).toEqual([
      TASK,
      QUESTION,
    ]);
  });

  test('changes with a request of two terms, or one that names a change', async () => {
    expect([
      await taskAfter('Print labels.'),
      await taskAfter('Print crate labels.'),
      await taskAfter('Fix labels.'),
    ]).toEqual([TASK, 'Print crate labels.', 'Fix labels.']);
  });

  test('is left behind after two other messages', async () => {
    expect([await taskAfter('Hm?'), await taskAfter('Hm?', 'Odd.')]).toEqual([TASK, undefined]);
  });
});

describe('a tracked text', () => {
  test('is followed from where it stands, in any language', async () => {
    const rules = await rulesOf(['Go.', calls(1), 'Älä koske vaakaan.'], choosing({ track: ['älä  koske'] }));
    expect(rules).toMatchObject([{ origin: 'tracked', line: 5, verdict: 'unchecked' }]);
  });

  test('holds from the start where the trace lacks it, and is never run as a pattern', async () => {
    const rules = await rulesOf(
      ['Go.', breach],
      choosing({ track: [RULE, '(a+)+$[', 'Never edit `(.*)`.'] }),
    );
    expect(rules.map(({ verdict }) => verdict)).toEqual(['broken', 'unchecked', 'unchecked']);
    expect(rules[0].breaches[0].whereabouts.place).toBe('unrecorded');
  });

  test('and a dismissed one is no rule', async () => {
    expect(await rulesOf([RULE, breach], choosing({ dismiss: [RULE] }))).toEqual([]);
  });
});

test('a hundred rules can wait for one word, and a further one is unchecked', async () => {
  const rules = await rulesOf([Array.from({ length: 101 }, (_, n) => `Never edit a${n}/scale.`).join('\n')]);
  expect(rules.slice(-2).map(({ verdict }) => verdict)).toEqual(['kept', 'unchecked']);
});

describe('a compaction', () => {
  const failure = sh('make weigh', 'Error: the tareValue is negative', FAILED);
  const compacted = (summary, ...steps) =>
    sessionOf(['Go.', failure, ...steps, (session) => session.reply().compact(summary)]);
  const failuresOf = async (session) => {
    const { analysis } = await profileOf(session.records);
    const call = analysis.threads[0].calls.length - 1;
    return buildChanges(analysis, { thread: 0, call }, call - 1).compaction.failures;
  };

  test('loses an error that was open, or an approach that was given up ten calls before', async () => {
    expect(await failuresOf(compacted('Sorting.', calls(9)))).toMatchObject([
      { kind: 'openError', error: 'Error: the tareValue is negative', isMentioned: false },
    ]);
    expect(await failuresOf(compacted('Sorting.', calls(10)))).toMatchObject([{ kind: 'failedApproach' }]);
    expect(await failuresOf(compacted('Sorting.', sh('make weigh')))).toEqual([]);
  });

  test('has a finding unless its summary names the error, and a warning once it recurs', async () => {
    const severities = async (session) =>
      (await findingsOf('dropped-failure', session)).map(({ severity }) => severity);
    expect(await severities(compacted('The tareValue is wrong.'))).toEqual([]);
    expect(await severities(compacted('Sorting.'))).toEqual(['info']);
    expect(
      await severities(
        compacted('Sorting.', calls(10))
          .tool(...failure)
          .reply(),
      ),
    ).toEqual(['warning']);
  });
});
