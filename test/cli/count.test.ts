import { expect, it } from 'vitest';
import { ctxprof } from '../support/cli';
import { scratch } from '../support/files';

const TEXT = 'Round each total.\nKeep the cents.\n';
const count = (files, ...args) => ctxprof(['count', ...args], { cwd: scratch(files) });
const countJson = (files, ...args) => JSON.parse(count(files, ...args, '--json').stdout);

it("counts OpenAI's tokens, and estimates the others'", () => {
  const bases = ['gpt-5', 'gpt-4', 'gpt-6-sol', 'claude-opus-5', 'gemini-3-flash'].map(
    (model) => countJson({ 'a.txt': TEXT }, 'a.txt', '--model', model).files[0].basis,
  );
  expect(bases).toEqual(['counted', 'counted', 'estimated', 'estimated', 'estimated']);
});

it.each(['gemini-3.8-flash', 'claude-opus-5', 'gpt-5'])(
  'gives a file the size that its budget has, for %s',
  (model) => {
    const cwd = scratch({ 'GEMINI.md': 'Post batch_id 20261105 to ledger_main by 17:45.\n'.repeat(20) });
    const jsonOf = (...args) =>
      JSON.parse(ctxprof([...args, 'GEMINI.md', '--model', model, '--json'], { cwd }).stdout);
    expect(jsonOf('budget').tokens).toBe(jsonOf('count').files[0].tokens);
  },
);

it('prints a row for each file, and their total', () => {
  const { stdout } = count(
    { 'a.txt': TEXT, 'b/c.txt': TEXT.repeat(200) },
    'a.txt',
    'b/c.txt',
    '--model',
    'gpt-5',
  );
  expect(stdout).toBe('     8  a.txt\n 1,600  b/c.txt\n 1,608  total\nTokens for gpt-5, counted.\n');
});

it('marks an estimate, and says when it does not know the model', () => {
  const { stdout, stderr } = count({ 'a.txt': TEXT }, 'a.txt', '--model', 'house-model');
  expect(stdout).toMatch(/^≈\d+ {2}a\.txt/);
  expect(stderr).toContain('"house-model" is unknown');
});

it('reads standard input', () => {
  const { stdout } = ctxprof(['count', '--model', 'gpt-5', '--json'], { input: TEXT });
  expect(JSON.parse(stdout).files).toEqual([{ file: '-', tokens: 8, basis: 'counted' }]);
});

it("takes the project's model where none is named", () => {
  expect(countJson({ 'a.txt': TEXT, '.ctxprof.json': '{ "promptModel": "gpt-4o" }' }, 'a.txt').model).toBe(
    'gpt-4o',
  );
});

it('gives one count however the file was saved', () => {
  const files = { 'a.txt': TEXT, 'b.txt': `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`, 'c.txt': '' };
  const [plain, saved, empty] = countJson(files, 'a.txt', 'b.txt', 'c.txt', '--model', 'claude-opus-5').files;
  expect([saved.tokens, empty.tokens]).toEqual([plain.tokens, 0]);
});

it.each([
  ['missing.txt', 'missing.txt: there is no such file.'],
  ['folder', 'folder: this is a folder, not a file.'],
  ['wide.txt', 'wide.txt: this is not UTF-8 text. If it is UTF-16, save it as UTF-8.'],
])('refuses %s in words', (file, message) => {
  const { status, stderr } = count(
    { 'folder/a.txt': '', 'wide.txt': Buffer.from(`\uFEFF${TEXT}`, 'utf16le') },
    file,
  );
  expect([status, stderr]).toEqual([2, `ctxprof: ${message}\n`]);
});
