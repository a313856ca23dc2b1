import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findSavings } from '../../src/core/report/savings';
import { ClaudeSession, filler } from '../support/claude-session';
import { ctxprof } from '../support/cli';
import { scratch, traceFile } from '../support/files';
import { paperRun, steps } from '../support/paper-run';

const EXAMPLE = join(import.meta.dirname, '../../media/examples/invoice-rounding.jsonl');

function markdownOf(file) {
  const report = join(scratch(), 'report.md');
  ctxprof(['analyze', file, '--markdown', report]);
  return readFileSync(report, 'utf8');
}

test.for([
  ['a long run', () => paperRun(steps(60)), /^Compact above 100k/],
  ['a changing system prompt', () => paperRun(steps(5, { changesSystem: true, read: 0 })), /^Keep the tools/],
  ['long pauses', () => paperRun(steps(8, { afterMinutes: 20, read: 0 })), /^Use the 1h/],
  ['no caching', () => paperRun(steps(8), { isCached: false }), /^Cache the prompt, for 5m/],
  [
    'idle tools',
    () => paperRun(steps(3, { tokens: 100 }), { tools: { Bash: 100, Idle: 9000 } }),
    /^Drop the tools/,
  ],
])('the largest saving fits %s', async ([, run, title]) => {
  expect((await findSavings((run as () => never)()))[0].title).toMatch(title as RegExp);
});

test('a short, well cached run and an unpriced one have nothing to save', async () => {
  expect(await findSavings(paperRun(steps(3)))).toEqual([]);
  expect(await findSavings(paperRun(steps(60), { model: 'house-model' }))).toEqual([]);
});

test('each replay that the report names gives its saving again, and the export agrees', () => {
  const { stdout } = ctxprof(['analyze', EXAMPLE]);
  const { costUsd } = JSON.parse(ctxprof(['analyze', EXAMPLE, '--json']).stdout).totals;
  expect(stdout).toContain(`This run cost ≥$${costUsd.toFixed(2)}, and the largest part`);
  const replays = [
    ...stdout.matchAll(
      /^ {2}((?:Compact|Use the) .+): saves (.+)\n(?:.+\n)+? +ctxprof apply --client claude-code (.+)/gm,
    ),
  ];
  expect(replays.length).toBeGreaterThan(0);
  for (const [, title, saving, options] of replays) {
    expect(ctxprof(['simulate', EXAMPLE, ...options.split(' ')]).stdout.replace(/\s+/g, ' ')).toContain(
      `saves ${saving}`,
    );
    expect(markdownOf(EXAMPLE)).toContain(`| ${title} | ${saving} |`);
    expect(ctxprof(['apply', '--client', 'claude-code', ...options.split(' ')]).status).toBe(0);
  }
});

test('a cache break without a cause is a finding, and no change that anybody could make', () => {
  const { records } = new ClaudeSession()
    .user('Go.')
    .reply()
    .user('Go on.')
    .reply('Done.', { read: 0, write: 20_100 });
  const { stdout } = ctxprof(['analyze', traceFile(records)]);
  expect(stdout).toMatch(/Unexplained cache break: 20k cached tokens lost +≈\$0\.0[1-9]/);
  expect(stdout).not.toContain('WHAT TO CHANGE');
});

function transcript(usage) {
  const session = new ClaudeSession();
  for (let turn = 0; turn < 3; turn++) session.user('Go on.').reply(filler(20), { usage });
  return traceFile(session.records);
}

test('output that was logged short stays as logged, and is a lower bound wherever a person reads it', () => {
  const file = transcript({ output_tokens: 2 });
  const { totals } = JSON.parse(ctxprof(['analyze', file, '--json']).stdout);
  expect(totals).toMatchObject({ outputTokens: 6, basis: 'billed', isLowerBound: true });
  const texts = [
    ctxprof(['analyze', file]).stdout,
    ctxprof(['compare', file, file]).stdout,
    ctxprof(['simulate', file]).stdout,
    markdownOf(file),
  ];
  const cost = `$${totals.costUsd.toFixed(2)}`;
  for (const text of texts) {
    expect(text).toMatch(/≥6\b/);
    expect(text).toContain(`≥${cost}`);
    expect(text).not.toContain(` ${cost}`);
  }
  expect(ctxprof(['analyze', transcript({})]).stdout).not.toContain('≥');
});
