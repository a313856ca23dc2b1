import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filler } from '../support/claude-session';
import { ctxprof } from '../support/cli';
import { scratch } from '../support/files';

const TRACE = 'invoice-rounding.jsonl';

test.each([
  `analyze ${TRACE}`,
  `compare ${TRACE} ${TRACE}`,
  `window ${TRACE}`,
  'budget',
  `simulate ${TRACE}`,
])('the lines of ctxprof %s fit in 60 columns', (line) => {
  const cwd = scratch({
    'CLAUDE.md': `# Depot\n\nRead @docs/a-guide-that-is-missing-from-this-folder.md\n\n${filler(300)}\n`,
    '.claude/skills/count-the-parcels-on-every-shelf/SKILL.md':
      '---\ndescription: Counts parcels.\n---\nCount.\n',
  });
  cpSync('media/examples', cwd, { recursive: true });
  const { stdout, status } = ctxprof(line.split(' '), { cwd, env: { COLUMNS: '60' } });
  // A command stays on one line, so that it can be copied.
  expect([
    status,
    stdout.split('\n').filter((own) => own.length > 60 && !own.includes('  ctxprof ')),
  ]).toEqual([0, []]);
});
