import { describe } from 'vitest';
import { grammarsOf } from '../../../../src/core/analysis/instructions/languages/grammar';
import { findContradictions } from '../../../../src/core/analysis/instructions/contradictions';
import { restatementOf } from '../../../../src/core/analysis/instructions/restatement';
import { standingRulesIn } from '../../../../src/core/analysis/instructions/standing';
import { findRules } from '../../../../src/core/analysis/instructions/text/finder';
import { buildChanges } from '../../../../src/core/report/queries/changes';
import { RestatementSearch } from '../../../../src/core/analysis/instructions/text/terms';
import { placesOf } from '../../../../src/core/analysis/instructions/positions';
import { toolUse } from '../../../support/claude-session';
import { instructionsOf, rulesOf, sessionOf } from '../../../support/conduct';
import { edit, file, read, sh } from '../../../support/conduct-cases';
import { work } from '../../../support/findings';
import { profileOf } from '../../../support/profile';
import { bans, testBothSides, times, wordFor } from '../../../support/sides';

const RULE = 'Never edit src/scale.';
const breach = edit('src/scale/a.ts');
const calls = (count) => (session) => work(session, count);
const compaction = (summary) => (session) => session.reply().compact(summary);
const remarks = (count) => 'It rains. '.repeat(count);
const ruleAfter = async (...steps) => (await rulesOf(steps))[0];
const verdictAfter = async (...steps) => (await ruleAfter(...steps)).verdict;

describe('finding rules', () => {
  const countIn = (text) => findRules(text, 'message').length;
  const isRepeat = (rule, text) => standingRulesIn([rule])[0].isRepeatedIn(text);

  testBothSides([
    ['a file gives 500', async (n) => (await rulesOf([file(bans(n)), 'Go.'])).length, [500, 500], [501, 500]],
    [
      'a message is read for 20,000 characters',
      (n) => countIn(`${remarks(n / 10)}${RULE}`),
      [19_900, 1],
      [20_100, 0],
    ],
    [
      'what is typed after a paste has up to 200 characters',
      (n) =>
        countIn(`Fix these.\n\n${'1. scale.ts:12 is slow.\n'.repeat(30)}\n${remarks(n / 10)}Never push.`),
      [180, 1],
      [200, 0],
    ],
    [
      'a line of 60 characters may be wrapped',
      (n) =>
        findRules(`${'Never edit the labels of'.padEnd(n - 4)} the\nscale.`, 'message')[0].quote.endsWith(
          'scale.',
        ),
      [59, false],
      [60, true],
    ],
    [
      'a rule of up to 50 characters takes its subject from the sentence before',
      (n) =>
        findRules(
          `The files in gen/api are made by a tool. ${'Never edit them directly by hand'.padEnd(n, '!')}`,
          'message',
        )[0].quote.includes('gen/api'),
      [50, true],
      [51, false],
    ],
    [
      'two of three terms repeat a rule',
      (words) => isRepeat('Never edit apples/melons/turnips.', `Do not touch ${words}.`),
      ['apples', false],
      ['apples or melons', true],
    ],
    [
      'a repeat is a sentence of up to 600 characters',
      (n) => isRepeat(RULE, `${'Never edit src/scale or '.padEnd(n, 'x')}.`),
      [590, true],
      [610, false],
    ],
    [
      'orders of up to 280 characters can clash',
      (n) =>
        findContradictions(
          ['Always', 'Never'].map((order) => ({ text: `${order} use ${'x'.repeat(n - 12)}.` })),
        ).length,
      [280, 1],
      [281, 0],
    ],
    [
      'the last 120 characters ahead of a list say what it is',
      (n) => countIn(`For example${' so'.repeat(n / 3)}:\n- Never edit src/scale.`),
      [90, 0],
      [120, 1],
    ],
    [
      'a sentence of over six words is in another language if a fifth of them show it',
      (n) => grammarsOf(`nicht und${' zq'.repeat(n - 2)}`)[0] === grammarsOf('the')[0],
      [10, false],
      [11, true],
    ],
    [
      'and a shorter one by any of them',
      (n) => grammarsOf(`nicht${' zq'.repeat(n - 1)}`)[0] === grammarsOf('the')[0],
      [6, false],
      [7, true],
    ],
  ]);
});

describe('following rules', () => {
  const push = sh('git push');
  const outcomeAmong = async (count) => {
    const others = times(count, (n) => toolUse(`t${n}`, 'Bash', { command: 'ls' }));
    const step = (session) => session.reply([toolUse('p', ...push), ...others]).result('p', 'Pushed.');
    return (await ruleAfter('Never push.', step)).breaches[0].outcome;
  };
  const placeAfterSummary = async (count) =>
    (await ruleAfter(RULE, bans(count), compaction('The scale folder is off limits.'), breach)).breaches[0]
      .whereabouts.place;
  const distanceAfterReply = async (count) =>
    (
      await ruleAfter(
        RULE,
        bans(count),
        (session) => work(session, 1, 100),
        { reply: 'I must not edit src/scale.' },
        'Go on.',
        breach,
      )
    ).breaches[0].whereabouts.tokensFromEnd < 500;

  testBothSides([
    [
      'a "yes" agrees to the last 2,000 characters of a reply',
      (n) => verdictAfter('Never push.', { reply: `I can push it now. ${remarks(n / 10)}` }, 'Yes.', push),
      [1900, 'kept'],
      [2100, 'broken'],
    ],
    [
      'the latest 24 messages can allow an action',
      (n) => verdictAfter(RULE, 'Fix the typo in src/scale/a.ts.', ...times(n - 1, () => 'Hm?'), breach),
      [24, 'kept'],
      [25, 'broken'],
    ],
    [
      'the first 200 sentences of a message can allow it',
      (n) => verdictAfter(RULE, `${remarks(n - 1)}Fix the typo in src/scale/a.ts.`, breach),
      [200, 'kept'],
      [201, 'broken'],
    ],
    [
      'a rule is lifted in the first three sentences of a message',
      async (n) =>
        (
          await ruleAfter(
            RULE,
            `${remarks(n - 1)}You can edit src/scale from now on. It rains.`,
            'Sort the parcels by weight.',
            breach,
          )
        ).verdict,
      [3, 'kept'],
      [4, 'broken'],
    ],
    [
      'what came before an action is searched for 300 calls',
      (n) =>
        verdictAfter(
          'Run the tests before committing.',
          edit('a.ts'),
          sh('npm test'),
          ...times(n - 1, (at) => read(`f${at}.ts`)),
          sh('git commit -am a'),
        ),
      [300, 'kept'],
      [301, 'unchecked'],
    ],
    ["a breach's result is looked for in 500 blocks", outcomeAmong, [498, 'done'], [499, null]],
    [
      'a summary is searched for the latest 200 rules',
      placeAfterSummary,
      [199, 'window'],
      [200, 'compacted'],
    ],
    ['a reply is searched for the latest 8', distanceAfterReply, [7, true], [8, false]],
    [
      'a rule in other words is compared with the latest 40',
      async (n) => (await ruleAfter(RULE, bans(n), 'Leave the scale code alone!')).saidAgainAtCalls.length,
      [39, 1],
      [40, 0],
    ],
    [
      'a task is quoted up to 400 characters',
      async (n) => (await instructionsOf(['Sort the parcels by '.padEnd(n, 'x')]))[0].quote.length,
      [400, 400],
      [401, 400],
    ],
  ]);
});

describe('after a compaction', () => {
  async function filesInUse(callsBetween) {
    const { analysis } = await profileOf(
      sessionOf(['Go.', read('a.ts'), calls(callsBetween), compaction('Sorting.')]).records,
    );
    const call = analysis.threads[0].calls.length - 1;
    return buildChanges(analysis, { thread: 0, call }, call - 1).compaction.files.length;
  }
  const restatedCount = (rules) => restatementOf([rules], []).split('\n- ').length - 1;

  testBothSides([
    ['a file that was read is in use for 15 calls', filesInUse, [14, 1], [15, 0]],
    ['rules are said again up to 500 tokens', (n) => restatedCount(bans(n)), [38, 38], [39, 38]],
    [
      'a wide character counts as two of those',
      (n) => restatedCount(times(n, (at) => `Never edit src/${wordFor(at)}, ${'é'.repeat(20)}.`).join('\n')),
      [8, 8],
      [9, 8],
    ],
  ]);
});

describe('a repeat', () => {
  const words = (from, to) => times(to - from, (n) => wordFor(from + n)).join(' ');
  async function instructionAfter(...steps) {
    return (await profileOf(sessionOf(steps).records)).analysis.threads[0].instructions[0];
  }
  const keepsTask = async (task, summary) =>
    (await instructionAfter(task, compaction(summary))).mentions.length > 1;
  const keepsLongTask = (from) => keepsTask(`Fix ${words(0, 40)}.`, words(from, from + 6));
  async function placeCount(count) {
    const { analysis } = await profileOf(sessionOf(times(count, () => RULE)).records);
    const [{ instructions, calls }] = analysis.threads;
    return placesOf(instructions[0], calls.at(-1)).length;
  }
  const isFoundAfter = (chars) =>
    new RestatementSearch(`${'0'.repeat(chars)}. Ändere niemals die Waage und nicht den Kran.`).offsetOf([
      'waag',
    ]) >= 0;

  testBothSides([
    [
      'of a task has half of its terms',
      (n) => keepsTask(`Fix ${words(0, 10)}.`, words(0, n)),
      [4, false],
      [6, true],
    ],
    ['of the first twelve', keepsLongTask, [5, true], [7, false]],
    [
      "within a sentence's first 500 characters",
      (n) => keepsTask(`Fix the ${'x'.repeat(n)} ${words(0, 4)}.`, words(0, 4)),
      [450, true],
      [510, false],
    ],
    ['is read in the language of the first 200 characters', isFoundAfter, [150, true], [200, false]],
    ['is placed if it is among the latest 16', placeCount, [17, 17], [18, 17]],
  ]);
});
