import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { put } from '../support/agent-homes';
import { ctxprof } from '../support/cli';
import { commitAll, project, prose, skill } from '../support/prompts';

test('--against gives a table of what changed, through links and without ignored files', () => {
  const { root } = project({
    'CLAUDE.md': { link: 'AGENTS.md' },
    'AGENTS.md': `@a|b.md\n${prose(50)}`,
    'a|b.md': prose(2),
    '.gitignore': 'CLAUDE.local.md',
    'CLAUDE.local.md': 'Mine.',
  });
  commitAll(root);
  put(join(root, 'AGENTS.md'), prose(5));
  put(join(root, '.claude/skills/s/SKILL.md'), skill('s'));
  rmSync(join(root, 'a|b.md'));
  const rows = ctxprof(['budget', '--against', 'HEAD'], { cwd: root }).stdout.split('\n').slice(2, 9);
  expect(rows.map((row) => row.replace(/[\d.]*[1-9][\d.]*k?(?= \|)/g, 'N'))).toEqual([
    '| Source | `HEAD` | Now | Change |',
    '| :-- | --: | --: | --: |',
    '| `CLAUDE.md` | ≈N | ≈N | ≈−N |',
    '| `a\\|b.md` | ≈N | ≈0 | ≈−N |',
    '| `Skills` | ≈0 | ≈N | ≈+N |',
    '| 1 unchanged | ≈N | ≈N | 0 |',
    '| **Total** | ≈N | ≈N | ≈−N |',
  ]);
  expect(ctxprof(['budget', '--against', 'gone'], { cwd: root })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no commit "gone"'),
  });
});

test('budget and lint name the same largest sections', () => {
  const text = `## A\n${prose(6)}\n## B\n${prose(4)}\n### Under B\n${prose(4)}\n## C\n${prose(2)}\n## D\n${prose(1)}`;
  const run = (...args) =>
    JSON.parse(ctxprof([...args, '--json'], { cwd: project({ 'CLAUDE.md': text }).root }).stdout);
  expect(run('budget').largestSections.map(({ label }) => label)).toEqual(['B', 'A', 'C']);
  expect(run('lint', '--budget', '10').findings[0].remedy).toMatch(/are “B” .*“A” .*“C” /);
});
