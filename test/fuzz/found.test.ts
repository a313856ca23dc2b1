import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeSession } from '../support/claude-session';
import { FIXTURES } from '../support/format-fixtures';
import { profileOf, reportOf } from '../support/profile';
import { brief, project } from '../support/prompts';
import { exercise } from './exercise';

// Odd inputs with a known right answer. The long ones would take hours if a pattern backtracked on them.

const LONG = 3_000_000;
const fixture = (path) => JSON.parse(readFileSync(join(FIXTURES, path), 'utf8'));

test.each([1e308, -1e9])('a latency of %d seconds does not move a call', async (seconds) => {
  const entry = { ...fixture('litellm/completion-log.json'), latency_sec: seconds };
  const { analysis } = await profileOf([entry]);
  expect(analysis.trace.threads[0].calls[0].timeMs).toBe(entry.timestamp * 1000);
});

test("a transcript's records are read in any letter case", async () => {
  const { records } = new ClaudeSession().user('Sort the parcels.').reply();
  const shouted = records.map((record) => ({ ...record, type: record.type.toUpperCase() }));
  expect(await reportOf(shouted)).toEqual(await reportOf(records));
});

test('a no-break space hides no conflict', async () => {
  const text = 'Always\u00a0use pnpm to install packages.\n\nAlways use yarn to install packages.\n';
  expect(brief(await project({ 'CLAUDE.md': text }).lint())).toEqual([
    'warning conflicting-instructions CLAUDE.md:3',
  ]);
});

test('a long run of spaces in a prompt of Copilot is read', async () => {
  const chat = JSON.stringify(fixture('copilot-chat/export.json'));
  const tokensWith = async (gap) =>
    (await reportOf(chat.replaceAll('<userRequest>', `$&a${gap}b`))).totals.inputTokens;
  expect(await tokensWith(' '.repeat(LONG))).toBeGreaterThan(await tokensWith(' '));
});

test('a long name and a long path come through every query', async () => {
  const session = new ClaudeSession().user('Go.').reply();
  session.tool(`${'__a'.repeat(LONG / 3)}`, {}, 'Done.');
  for (const name of ['a', 'b']) session.tool('Read', { file_path: `/${name.repeat(LONG)}/x.ts` }, 'Text.');
  const profile = await profileOf(session.reply().compact('Files were read.').reply().records);
  await exercise(profile, 5);
  expect(profile.analysis.totals.calls).toBe(6);
});

test.each([
  [
    'a long line in .gitignore',
    { '.gitignore': `${'a'.repeat(60_000)}\r\nbuild/\r\n`, 'build/CLAUDE.md': '@gone.md', 'src/a.ts': '' },
  ],
  [
    'a glob of many stars',
    {
      '.claude/rules/a.md': `---\npaths: "${'*?'.repeat(20)}Z,*.ts"\n---\nGo.`,
      [`${'a'.repeat(80)}.md`]: '',
      'b.ts': '',
    },
  ],
  [
    'many empty lines in a glob',
    { '.cursor/rules/a.mdc': `---\nglobs: *.ts${'\n'.repeat(LONG / 3)} ,\n---\nGo.`, 'b.ts': '' },
  ],
])('%s stops no check', async (_, files) => {
  const findings = await project({ ...files, 'CLAUDE.md': 'See @gone.md' }).lint();
  expect(brief(findings)).toEqual(['warning broken-import CLAUDE.md:1']);
});
