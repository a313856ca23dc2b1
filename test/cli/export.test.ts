import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { restore, takeSnapshot } from '../../src/core/report/export/snapshot';
import { arbitraryRecords } from '../support/arbitrary-session';
import { ClaudeSession, filler, toolUse } from '../support/claude-session';
import { ctxprof } from '../support/cli';
import { jsonLines, scratch } from '../support/files';
import { HOSTILE } from '../support/hostile';
import { profileOf, reportFrom } from '../support/profile';

const FORMATS = ['--html', '--markdown', '--export-json'];

/** Every string that a person could have written holds "zebra". */
function privateRun() {
  const model = 'arn:aws:bedrock:eu-west-1:zebra:inference-profile/claude-sonnet-4-6';
  const session = new ClaudeSession({ name: 'zebra', cwd: '/zebra', model });
  session
    .add({ type: 'custom-title', customTitle: 'The zebra plan' })
    .user('Feed it. Never wake the zebra at night.');
  for (let n = 0; n < 5; n++) session.tool('Read', { file_path: '/zebra/zebra.ts' }, filler(500, 'zebra'));
  session
    .tool('Bash', { command: 'zebra --feed' }, 'zebra: not found', { isError: true })
    .tool('ask the zebra', {}, 'No.');
  session
    .reply([toolUse('zebra1', 'Task', { description: 'Zebra', prompt: 'Find a zebra.' })])
    .result('zebra1', 'One.');
  session
    .wait(9000)
    .reply('A zebra.', { read: 0, write: session.storedTokens })
    .compact('Of a zebra.')
    .reply();
  const agent = new ClaudeSession({ name: 'zebra-a', isSidechain: true, agentId: 'zebra' })
    .user('Find a zebra.')
    .reply();
  return scratch({
    'zebra.jsonl': `${jsonLines(session.records)}{zebra\n`,
    'zebra/subagents/agent-zebra.jsonl': agent.records,
  });
}

test.each(FORMATS)('%s holds no text or path unless it is asked to', (format) => {
  const cwd = privateRun();
  const { stdout, status } = ctxprof(['analyze', 'zebra.jsonl', format], { cwd });
  expect(status).toBe(0);
  expect(stdout).toContain('claude-sonnet-4-6');
  expect(stdout).not.toMatch(/zebra/i);
  const full = ctxprof(['analyze', 'zebra.jsonl', '--include-text', format], { cwd }).stdout;
  expect(full).toContain('Never wake the zebra');
  expect(full).not.toContain(cwd);
});

test('leaving out the text changes no figure', () =>
  fc.assert(
    fc.asyncProperty(arbitraryRecords, async (records) => {
      const profile = await profileOf(records);
      const exported = restore(JSON.parse(JSON.stringify(takeSnapshot(profile, false))));
      const figuresOf = (own) =>
        JSON.stringify(reportFrom(own).threads, (key, value) =>
          /^(id|parentId|title|evidence)$/.test(key) ? undefined : value,
        );
      expect(figuresOf(exported)).toBe(figuresOf(profile));
    }),
    { numRuns: 40 },
  ));

test('markup and escapes in a trace stay inside code in Markdown', () => {
  const session = new ClaudeSession().user(`${HOSTILE} \`\`\` | x`).tool(HOSTILE, {}, filler(5)).reply();
  const cwd = scratch({ 'a.jsonl': session.records });
  const { stdout } = ctxprof(['analyze', 'a.jsonl', '--include-text', '--markdown'], { cwd });
  const outsideCode = stdout.replace(/(`+)(?!`).*?(?<!`)\1(?!`)/gs, '');
  expect(stdout).toContain('<img');
  expect(outsideCode).not.toMatch(/<img|<script|command:/);
  expect(stdout).not.toContain('\u001b');
});

test('an export that cannot be written says why', () => {
  const cwd = scratch({ 'a.jsonl': new ClaudeSession().user('Go.').reply().records });
  const { status, stderr } = ctxprof(['analyze', 'a.jsonl', '--markdown', 'reports/a.md'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('a.md: its folder does not exist.')]);
});

test('an export is never written over a trace', () => {
  const { records } = new ClaudeSession().user('Go.').reply();
  const cwd = scratch({ 'a.jsonl': records, 'b.jsonl': records });
  const { status, stderr } = ctxprof(['analyze', 'a.jsonl', '--html', 'b.jsonl'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('is a trace')]);
  expect(readFileSync(join(cwd, 'b.jsonl'), 'utf8')).toBe(jsonLines(records));
});
