import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runsOnDays } from '../../../src/core/analysis/profile/period-runs';
import { runsBehind } from '../../../src/core/analysis/profile/runs-behind';
import { breachRateWords, ruleVerdict } from '../../../src/core/wording/profile-rules';
import { readFileRules } from '../../../src/engine/profile/rule-files';
import { ClaudeSession, filler } from '../../support/claude-session';
import { scratch } from '../../support/files';
import { withInstructions } from '../../support/setup-run';
import { profileOfSessions, scanOf } from '../../support/summaries';

const RULE = 'Never run git push.';
const ruled = (name) => new ClaudeSession({ name }).user(`Sort the parcels. ${RULE}`);
const run = (session, command, output = 'ok') => session.tool('Bash', { command }, output);
const countsOf = (levels) => levels.map(({ checks, breaches }) => `${breaches}/${checks}`);

test('checks and breaches count where the rule stood', async () => {
  const session = run(run(ruled('a'), 'ls'), 'make', filler(1500));
  run(session, 'git push').compact('The parcels were being sorted.');
  const { rules } = await profileOfSessions([run(run(session, 'ls'), 'git push origin').reply()]);
  expect(countsOf(rules.byDistance)).toEqual(['0/2', '1/1', '0/0', '0/0']);
  expect(countsOf(rules.byCompaction)).toEqual(['1/3', '0/0', '1/2']);
  expect(ruleVerdict(rules)).toContain('2 of 5 checks');
});

test.each([
  [3, 34, '0.0%'],
  [3, 33, 'too little data'],
  [2, 60, 'too little data'],
])('%i runs of %i checks give the rate %s', async (runs, checks, words) => {
  const sessions = Array.from({ length: runs }, (_, n) => ruled(`r${n}-`));
  for (const session of sessions) for (let n = 0; n < checks; n++) run(session, `ls ${n}`);
  expect(breachRateWords((await profileOfSessions(sessions)).rules)).toBe(words);
});

test('a rule that cannot be checked is no evidence', async () => {
  const { rules } = await profileOfSessions([
    run(new ClaudeSession().user('Sort them. Always be kind.'), 'ls').reply(),
  ]);
  expect(ruleVerdict(rules)).toMatch(/^Too little data/);
});

test("a file's rule is found again by its words, and leads to the run that broke it", async () => {
  const cwd = scratch({
    'CLAUDE.md': `# Depot\r\n\r\nA new line.\r\n\r\n- ${RULE}\r\n- Never use yarn.\r\n`,
  });
  const session = (name, command) =>
    run(
      withInstructions(new ClaudeSession({ name, cwd }), join(cwd, 'CLAUDE.md'), `- ${RULE}`).user(
        'Sort them.',
      ),
      command,
    ).reply();
  const folder = scratch({
    'a.jsonl': session('a', 'ls').records,
    'b.jsonl': session('b', 'git push').records,
  });
  const summaries = (await scanOf([folder])).runs();
  const runs = runsOnDays(summaries, () => true);
  const rules = readFileRules(runs);
  expect(rules).toMatchObject([{ lineText: `- ${RULE}`, keptRuns: 1, brokenRuns: 1 }]);
  expect(runsBehind(runs, rules[0].subject, String)).toMatchObject([
    { of: { file: join(folder, 'b.jsonl') }, breaches: 1, place: { at: { thread: 0, call: 0 } } },
    { breaches: 0 },
  ]);
  expect(JSON.stringify(summaries)).not.toContain('Never');
});
