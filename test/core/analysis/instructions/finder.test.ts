import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { standingRulesIn } from '../../../../src/core/analysis/instructions/standing';
import { findRules } from '../../../../src/core/analysis/instructions/text/finder';
import { meaningOf } from '../../../../src/core/analysis/instructions/text/meaning';
import { SentenceStore } from '../../../../src/core/analysis/instructions/text/store';

const quotesIn = (text, kind) => findRules(text, kind).map(({ quote }) => quote);

function judged(name) {
  const rows = readFileSync(`test/fixtures/rules/${name}`, 'utf8').split('\n');
  const textsOf = (mark) =>
    rows.filter((row) => row.startsWith(mark)).map((row) => row.slice(2).replaceAll('\\n', '\n'));
  const isFound = (text) => findRules(text, 'message').length > 0;
  const [rules, remarks] = [textsOf('+'), textsOf('-')];
  return {
    rules,
    remarks,
    missed: rules.filter((text) => !isFound(text)),
    mistaken: remarks.filter(isFound),
  };
}

test('tells the rules from the remarks that it was tuned on', () => {
  expect(judged('sentences.txt')).toMatchObject({ missed: [], mistaken: [] });
});

test('and most of those that it was not', () => {
  const { rules, remarks, missed, mistaken } = judged('held-out.txt');
  expect(missed.length / rules.length).toBeLessThan(0.15);
  expect(mistaken.length / remarks.length).toBeLessThan(0.05);
});

test('a document gives its orders with their heading, and no description, example or code', () => {
  const text = [
    '# Depot\n\nWeights are grams.\n\n## When releasing\n\n- Tag the commit.',
    '## Never\n\n- Edit `gen/`\n\n## Examples\n\n- Use a global.\n\n```\nNever mind the code.\n```',
    '## Style\n\nNever reorder the shelves\nunless a crate is late.',
  ].join('\n\n');
  expect(findRules(text, 'document')).toMatchObject([
    { quote: 'Tag the commit.', heading: 'When releasing', isFirm: false, isConditional: true },
    { quote: 'Never: Edit `gen/`', isFirm: true, isConditional: false },
    { quote: 'Never reorder the shelves unless a crate is late.', heading: 'Style' },
  ]);
});

test('BOM and CRLF change nothing', () => {
  const text = '# Depot\n\n## Never\n\n- Edit `gen/`\n\nAlways weigh\ntwice.\n';
  expect(quotesIn(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'document')).toEqual(quotesIn(text, 'document'));
});

test('a sentence is a rule up to 500 characters', () => {
  const count = (chars) => findRules('Never move the '.padEnd(chars, 'x'), 'message').length;
  expect([count(500), count(501)]).toEqual([1, 0]);
});

test('in a message of over 1,200 characters, a rule must open its sentence', () => {
  const count = (chars) =>
    findRules(`The ids must stay stable.\n${'A'.repeat(chars - 25)}`, 'message').length;
  expect([count(1200), count(1201)]).toEqual([1, 0]);
});

test('a review is pasted from its second mark, and what is typed around it still counts', () => {
  const review = (marks) =>
    `Fix these.\n\n${'1. scale.ts:12 is slow.\n'.repeat(marks)}Never block here. ${'It waits. '.repeat(40)}\n\nAnd don't push.`;
  expect([1, 2].map((marks) => quotesIn(review(marks), 'message'))).toEqual([
    ['Never block here.', "And don't push."],
    ["And don't push."],
  ]);
});

test('the rules that still stand after some messages, and whether a summary keeps one', () => {
  const rules = standingRulesIn([
    'Never edit src/scale.',
    "Sort the parcels. Don't rename the crates.",
    'Fix the labels.',
  ]);
  expect(rules.map(({ quote }) => quote)).toEqual(['Never edit src/scale.']);
  expect(
    ['The scale folder is off limits.', 'The scale is slow.'].map((text) => rules[0].isRepeatedIn(text)),
  ).toEqual([true, false]);
});

test('no text makes it throw', () => {
  const word = fc.constantFrom(
    ...'never not , or and ( ` " * ** § \n : - # edit before without except only npm -f a/b 不要 ない .'.split(
      ' ',
    ),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 30 }), fc.constantFrom('message', 'document'), (words, kind) => {
      for (const rule of findRules(words.join(' '), kind))
        expect(meaningOf(rule, new SentenceStore()).key).toBeTypeOf('string');
    }),
    { numRuns: 500 },
  );
});
