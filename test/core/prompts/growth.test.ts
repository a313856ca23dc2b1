import { expect, test } from 'vitest';
import { openWorkspace } from '../../../src/engine/prompts/disk';
import { Document } from '../../../src/core/prompts/document';
import { outlineOf } from '../../../src/core/prompts/markdown';
import { Scan } from '../../../src/core/prompts/scan';
import { documentsOf, surveyOf } from '../../../src/core/prompts/survey';
import { brief, project, prose, skill } from '../../support/prompts';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const monorepo = (count) =>
  Object.fromEntries(
    times(count, (n) => [
      [`p/${n}/CLAUDE.md`, `Package ${n}.`],
      [`.claude/skills/s${n}/SKILL.md`, skill(`s${n}`)],
      [`.claude/agents/a${n}.md`, skill(`a${n}`)],
      [`.claude/rules/r${n}.md`, `---\npaths: p/${n}/**\n---\nGo.`],
    ]).flat(),
  );

test("a package's load does not hold the root's skills, agents and scoped rules again", async () => {
  const workspace = openWorkspace(project(monorepo(30)).root, { isTrusted: false });
  const { loads } = await surveyOf(workspace, new Scan(workspace, true), {});
  const held = loads.flatMap(documentsOf).filter(({ file }) => file.startsWith(workspace.root));
  expect(held).toHaveLength(30 * 6);
});

test("a package's budget still counts the root's listings", async () => {
  const files = { ...monorepo(30), 'p/0/CLAUDE.md': prose(3) };
  const { tokens } = (await project(files).profile('p/0')).budget;
  const findingsAt = (startupTokens) =>
    project({ ...files, '.ctxprof.json': { budget: { startupTokens } } }).lint();
  expect(brief(await findingsAt(tokens - 1))).toEqual(['warning over-budget p/0/CLAUDE.md:1']);
  expect(await findingsAt(tokens)).toEqual([]);
});

test.each([
  [60, 2],
  [70, 1],
  [50_000, 1],
])('a line of %i nested quotes leaves %i code spans to be found', (depth, spanCount) => {
  const text = `${'> '.repeat(depth)}\`deep\`\n\n\`after\`\n`;
  expect(outlineOf(new Document('/a.md', text)).code).toHaveLength(spanCount);
});

test('source whose prompts share too many parts is refused with the limit', async () => {
  const source = (count) =>
    `const big = \`${'a b ${x} '.repeat(500)}\`;\n${times(count, (n) => `const prompt${n} = big + 'c d';`).join('\n')}`;
  expect((await project({ 'a.ts': source(95) }).profile('a.ts')).budget.tokens).toBeGreaterThan(0);
  await expect(project({ 'a.ts': source(105) }).profile('a.ts')).rejects.toThrow('over 100,000 parts');
});
