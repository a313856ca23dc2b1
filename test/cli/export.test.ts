import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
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
import { gzipSync } from 'node:zlib';
import { renderExport, saveExport } from '../../src/engine/export/export-trace';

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

test('an export with text holds each call once', async () => {
  const profile = await profileOf(new ClaudeSession().user('Go.').reply().records);
  const { id } = profile.analysis.threads[0].calls[0].call;
  expect(JSON.stringify(takeSnapshot(profile, true).trace).split(`"${id}"`)).toHaveLength(2);
});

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
  const { status, stderr } = ctxprof(['analyze', 'a.jsonl', '--force', '--html', 'b.jsonl'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining('is a trace')]);
  expect(readFileSync(join(cwd, 'b.jsonl'), 'utf8')).toBe(jsonLines(records));
});

const shortRun = () => new ClaudeSession().user('Go.').reply().records;

test('an export replaces other files only when it is told to', () => {
  const cwd = scratch({ 'a.jsonl': shortRun(), 'CLAUDE.md': '# Mine\n' });
  const exported = (...flags) => {
    const { status } = ctxprof(['analyze', 'a.jsonl', '--markdown', 'CLAUDE.md', ...flags], { cwd });
    return [status, readFileSync(join(cwd, 'CLAUDE.md'), 'utf8').split('\n')[0]];
  };
  expect(exported()).toEqual([2, '# Mine']);
  expect(exported('--force')).toEqual([0, '# ` Claude Code run `']);
});

test.each(FORMATS)('an earlier export by %s is replaced, as is an empty file', (format) => {
  const cwd = scratch({ 'a.jsonl': shortRun(), out: '' });
  for (const own of [format, '--export-json']) ctxprof(['analyze', 'a.jsonl', own, 'out'], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, 'out'), 'utf8')).totals.calls).toBe(1);
  expect(ctxprof(['analyze', 'a.jsonl', format, 'out'], { cwd }).status).toBe(0);
});

test.each([
  ['with a note after it', (file) => appendFileSync(file, 'Ask about this.\n')],
  [
    'with a note in it',
    (file) => writeFileSync(file, readFileSync(file, 'utf8').replace('## ', 'Odd.\n## ')),
  ],
  ['that was compressed', (file) => writeFileSync(file, gzipSync(readFileSync(file)))],
])('a report in Markdown %s is kept', async (_, edit) => {
  const [profile, target] = [await profileOf(shortRun()), join(scratch(), 'out.md')];
  const save = () => saveExport(profile, { format: 'markdown', hasText: false }, target);
  await save();
  edit(target);
  await expect(save()).rejects.toThrow('it was kept');
});

const billed = (model, more = {}) => ({
  request: { model, messages: [{ role: 'user', content: 'Go.' }], ...more },
  response: {
    choices: [{ message: { role: 'assistant', content: 'Done.' } }],
    usage: { prompt_tokens: 9000, completion_tokens: 5 },
  },
});

test.each([
  ['arn:aws:bedrock:us-east-1:111122223333:application-inference-profile/zebra7', 'unlisted-model-1'],
  ['projects/zebra/locations/us-central1/endpoints/111122223333', 'unlisted-model-1'],
  ['zebra-house', 'unlisted-model-1'],
  ['ft:gpt-4.1-2025-04-14:zebra:support:111122223333', 'unlisted-model-1'],
  ['azure/gpt-4o-zebra', 'gpt-4o'],
  ['claude-sonnet-4-6-zebra', 'claude-sonnet-4-6'],
  ['us.anthropic.claude-sonnet-4-6', 'us.anthropic.claude-sonnet-4-6'],
  ['claude-opus-4-5-20251101', 'claude-opus-4-5-20251101'],
  ['gpt-5.1-codex-mini', 'gpt-5.1-codex-mini'],
  ['gemini-2.5-flash-lite', 'gemini-2.5-flash-lite'],
  ['qwen/qwen3-coder', 'qwen3-coder'],
])('the model %s is exported as %s, at the same cost, with no id or other price', async (model, shown) => {
  const models = { 'zebra-house': { input: 1, output: 2 }, 'zebra-unused': { input: 7.77, output: 8 } };
  const records = ['zebra', '111122223333'].map((key) => billed(model, { prompt_cache_key: key }));
  const profile = await profileOf(records, { settings: { models, rules: { zebra: 'off' } } });
  expect(JSON.stringify(takeSnapshot(profile, false))).not.toMatch(/zebra|111122223333|7\.77/);
  expect(JSON.stringify(takeSnapshot(profile, true))).not.toContain('zebra-unused');
  const { totals, threads } = JSON.parse(await renderExport(profile, { format: 'json', hasText: false }));
  expect([totals.cost, threads[0].calls[0].model]).toEqual([
    profile.analysis.totals.cost,
    expect.stringContaining(shown),
  ]);
});

test('a field that the export does not know is left out, wherever it is added', async () => {
  const profile = await profileOf([billed('gpt-5.4', { service_tier: 'flex' })]);
  const seen = new Set();
  const addField = (value) => {
    if (typeof value !== 'object' || value === null || seen.has(value)) return;
    seen.add(value);
    Object.values(value).forEach(addField);
    if (!Array.isArray(value) && Object.isExtensible(value)) value.added = 'zebra';
  };
  const copy = {
    ...profile,
    analysis: { ...profile.analysis, trace: structuredClone(profile.analysis.trace) },
  };
  addField(copy.analysis.trace);
  expect(JSON.stringify(takeSnapshot(copy, false))).not.toContain('zebra');
});
