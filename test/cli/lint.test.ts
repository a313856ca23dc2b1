import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PROMPT_RULES } from '../../src/core/rules/prompts';
import { jsonSchemaOfSettings } from '../../scripts/settings-json-schema';
import { ctxprof } from '../support/cli';
import { project, prose } from '../support/prompts';

const run = (files, ...args) => ctxprof(args, { cwd: project(files).root });
const files = {
  'CLAUDE.md': `# Shop\n\nSee @gone[1].md\n\n## Orders\n\n${prose(20)}`,
  'AGENTS.md': 'Be brief.',
};

test('warnings pass, and a budget or --strict fails', () => {
  const { status, stdout } = run(files, 'lint');
  expect([
    status,
    run(files, 'lint', '--budget', '100').status,
    run(files, 'lint', '--budget', '9k').status,
    run(files, 'lint', '--strict').status,
  ]).toEqual([0, 1, 0, 1]);
  expect(stdout).toContain('CLAUDE.md:3:5  warning  broken-import');
  expect(stdout).toContain('0 errors, 2 warnings and 0 notes in 2 prompt files.');
});

test('a folder without prompts is no error, and a missing path or a bad setting is', () => {
  expect(run({}, 'lint')).toMatchObject({ status: 0, stdout: expect.stringContaining('No prompt files') });
  expect(run({}, 'lint', 'gone.md')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('gone.md: there is no such file'),
  });
  expect(run({ '.ctxprof.json': { budget: { tokens: 1 } } }, 'lint')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('budget.tokens'),
  });
});

test('SARIF has ranges, related places and fixes, and its messages make no links', () => {
  const [shadowed, missing] = JSON.parse(run(files, 'lint', '--format', 'sarif').stdout).runs[0].results;
  expect(shadowed.relatedLocations[0].physicalLocation.artifactLocation.uri).toBe('CLAUDE.md');
  expect(shadowed.fixes[0].artifactChanges[0].replacements[0].insertedContent.text).toContain('@AGENTS.md');
  expect(missing.locations[0].physicalLocation.region).toEqual({
    startLine: 3,
    startColumn: 5,
    endLine: 3,
    endColumn: 16,
  });
  expect(missing.message.text).toContain('gone\\[1\\].md');
});

test('braces in a SARIF message are doubled, so that none is taken for a placeholder', () => {
  const { stdout } = run({ 'CLAUDE.md': 'See @gone{0}.md' }, 'lint', '--format', 'sarif');
  expect(JSON.parse(stdout).runs[0].results[0].message.text).toContain('gone{{0}}.md');
});

test('a rule that always loads has one size in its finding and in the budget, which names the finding', () => {
  const sections = ['Forms', 'Lists', 'Dates'].map(
    (title) => `## ${title}\n\n${prose(3)}\n\n<!-- a note to people -->`,
  );
  const scoped = { '.claude/rules/views.md': `---\nglobs: src/**\n---\n\n${sections.join('\n\n')}` };
  const { stdout } = run(scoped, 'budget');
  const [, size] = /(≈\d+) +\.claude\/rules\/views\.md/.exec(stdout);
  expect(stdout).toMatch(/FINDINGS.*\n.*ignores “globs”/);
  expect(run(scoped, 'lint').stdout).toContain(`(${size} tokens)`);
});

test('budget and window give one total', () => {
  const budget = JSON.parse(run(files, 'budget', '--client', 'claude-code', '--json').stdout);
  const { blocks } = JSON.parse(run(files, 'window', 'CLAUDE.md', '--json').stdout);
  expect(blocks.map(({ label }) => label)).toEqual(['CLAUDE.md › Shop', 'CLAUDE.md › Orders']);
  expect(blocks[0].tokens + blocks[1].tokens).toBe(budget.tokens);
  expect(run(files, 'budget').stdout).toMatch(/ALWAYS LOADED[^]*NOT LOADED\n.*AGENTS\.md[^]*--client codex/);
});

test("a file's control characters do not reach the terminal", () => {
  const hostile = { 'CLAUDE.md': `# A\u001b[2J\n@a\u001b[2J.md` };
  expect(run(hostile, 'lint').stdout + run(hostile, 'budget').stdout).not.toContain('\u001b');
});

test('each rule has its section in the docs, and the JSON schema is as `npm run schema` writes it', () => {
  const sections = readFileSync('docs/prompts.md', 'utf8').match(/(?<=^### ).*/gm);
  expect(sections).toEqual(PROMPT_RULES.map(({ id }) => id));
  expect(JSON.parse(readFileSync('media/ctxprof.schema.json', 'utf8'))).toEqual(jsonSchemaOfSettings());
});

test('a UTF-16 instruction file is named by every command, and is not counted as text', () => {
  const own = { 'CLAUDE.md': Buffer.from('\ufeff# Shop\n\nUse pnpm.\n', 'utf16le') };
  for (const args of [['lint'], ['lint', 'CLAUDE.md'], ['budget'], ['window', 'CLAUDE.md']]) {
    const { stdout, stderr } = run(own, ...args);
    expect(stdout + stderr).toMatch(/CLAUDE\.md.*UTF-16/);
  }
});

test('the window of a file that Codex cuts says where', () => {
  const { stderr } = run({ 'AGENTS.md': prose(900) }, 'window', 'AGENTS.md');
  expect(stderr).toMatch(/Not loaded by Codex: AGENTS\.md, from line \d+ \(past the byte budget\)/);
});
