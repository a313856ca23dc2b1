import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession, filler } from '../support/claude-session';
import { ctxprof } from '../support/cli';
import { scratch, traceFile } from '../support/files';
import { HOSTILE } from '../support/hostile';

const EXAMPLE = resolve('media/examples/invoice-rounding.jsonl');
const json = (args, options) => JSON.parse(ctxprof([...args, '--json'], options).stdout);

test('the example has a buried rule, a cache break and a compaction', () => {
  const { threads, findings } = json(['analyze', EXAMPLE]);
  expect(threads[0].calls.length).toBeGreaterThanOrEqual(60);
  expect(threads[0].calls.flatMap(({ cacheBreak }) => cacheBreak?.cause ?? [])).toEqual([
    'expired',
    'compaction',
  ]);
  expect(findings.map(({ rule }) => rule)).toContain('buried-constraint');
});

test('the report for a person shows the figures of the JSON', () => {
  const { totals } = json(['analyze', EXAMPLE]);
  const { stdout } = ctxprof(['analyze', EXAMPLE]);
  expect(stdout).toContain(`${totals.calls} calls`);
  expect(stdout).toContain(`$${totals.costUsd.toFixed(2)}`);
  expect(stdout).toMatch(/BUDGET.*Retrieved.*WINDOW.*FINDINGS/s);
});

test("window lists a sub-agent's call, end to end and with its text", () => {
  const call = json(['analyze', EXAMPLE]).threads[1].calls.at(-1);
  const { blocks } = json(['window', EXAMPLE, '--call', call.id]);
  expect(blocks.at(-1).tokenOffset + blocks.at(-1).tokens).toBe(call.inputTokens);
  expect(blocks.find(({ layer }) => layer === 'retrieved').text.length).toBeGreaterThan(400);
});

test.each([
  [['analyze', 'empty.jsonl'], /empty\.jsonl: the file is empty.*Claude Code/s],
  [['analyze', 'cities.jsonl'], /cities\.jsonl: this is not a trace.*Claude Code/s],
  [['analyze', 'missing.jsonl'], /missing\.jsonl: there is no such file/],
  [['window', EXAMPLE, '--call', 'nope'], /there is no call "nope"/],
])('%j exits with 2 and names the cause', (args, cause) => {
  const cwd = scratch({ 'empty.jsonl': '', 'cities.jsonl': [{ city: 'Tartu' }] });
  const { status, stdout, stderr } = ctxprof(args, { cwd });
  expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(cause) });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each([['analyze'], ['window'], ['compare', 'a.jsonl']])(
  '%s sends no escape of a trace to the terminal',
  (...args) => {
    const escapes = HOSTILE.slice(HOSTILE.indexOf('\u001b'));
    const session = new ClaudeSession({ model: escapes }).user(escapes).tool(escapes, {}, escapes).reply();
    const { stdout } = ctxprof([...args, 'a.jsonl'], { cwd: scratch({ 'a.jsonl': session.records }) });
    expect(stdout).toContain('[2J');
    expect([stdout.includes('\u001b'), stdout.includes('\u009b')]).toEqual([false, false]);
  },
);

test('compare puts two runs side by side', () => {
  const run = (lines) => new ClaudeSession().user('Go.').tool('Bash', {}, filler(lines)).reply().records;
  const cwd = scratch({ 'a.jsonl': run(400), 'b.jsonl': run(200) });
  const { stdout } = ctxprof(['compare', 'a.jsonl', 'b.jsonl'], { cwd });
  expect(stdout).toMatch(/Bash +≈[\d.]+k +≈[\d.]+k +−50%/);
  expect(stdout).toMatch(/Calls +2 +2 +same/);
  const { a, b } = json(['compare', 'a.jsonl', 'b.jsonl'], { cwd });
  expect(a.totals).toEqual(json(['analyze', 'a.jsonl'], { cwd }).totals);
  expect(b.totals.costUsd).toBeLessThan(a.totals.costUsd);
});

test('the report says which rules a summary kept, and which it lost', () => {
  const session = new ClaudeSession()
    .user('Never delete the parcel ledger. Always label fragile crates in red.')
    .reply()
    .compact('The person said to always label fragile crates in red.')
    .user('Go on.')
    .reply();
  expect(ctxprof(['analyze', traceFile(session.records)]).stdout).toMatch(
    /Lost at call 2 +“Never delete the parcel ledger.”\n +Kept in the summary at call 2 +“Always label fragile/,
  );
});

test('a peak without a bill is marked as an estimate in the report and in a comparison', () => {
  const messages = ['When is the last boat?', 'At nine.', filler(100), 'Noted.'].map((content, turn) => ({
    role: turn % 2 ? 'assistant' : 'user',
    content,
  }));
  const file = traceFile(
    [1, 3].map((count) => ({
      request: { model: 'claude-sonnet-4-6', max_tokens: 9, messages: messages.slice(0, count) },
    })),
  );
  const [, peak] = /Peak window +(≈\S+)/.exec(ctxprof(['compare', file, file]).stdout);
  expect(ctxprof(['analyze', file]).stdout).toContain(`CALLS · peak ${peak}`);
});

test('an empty input is answered with each supported format once', () => {
  const names = ctxprof(['analyze', '-']).stderr.split('Supported: ')[1].split(', ');
  expect(names).toContain('Cline');
  expect(names).toEqual([...new Set(names)]);
});
