import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test, vi } from 'vitest';
import { claudeFile, claudeRun, put, putRunOfEachAgent } from '../support/agent-homes';
import { ClaudeSession } from '../support/claude-session';
import { ctxprof, startCtxprof } from '../support/cli';
import { jsonLines, scratch } from '../support/files';

/** Starts `analyze --watch --json`. `shows` waits until the latest report has these calls in its threads. */
function watch(args, home, cwd) {
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  const child = startCtxprof(['analyze', '--watch', '--json', ...args], { cwd, env });
  let report;
  let errors = '';
  createInterface({ input: child.stdout }).on('line', (line) => (report = JSON.parse(line)));
  child.stderr.on('data', (chunk) => (errors += chunk));
  const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
  return {
    shows: (...counts) =>
      eventually(() => expect(report?.threads.map(({ calls }) => calls.length)).toEqual(counts)),
    says: (words) => eventually(() => expect(errors).toContain(words)),
    skips: () => eventually(() => expect(report.problems).toHaveLength(1)),
  };
}

test.for(['analyze', 'window'])("with no path, %s takes the repository's newest run", (command) => {
  const [home, folder] = [scratch(), scratch({ '.git/HEAD': '', 'src/a.js': '' })];
  putRunOfEachAgent(home, folder);
  const { status, stdout } = ctxprof([command], {
    cwd: join(folder, 'src'),
    env: { HOME: home, USERPROFILE: home },
  });
  expect([status, stdout]).toEqual([0, expect.stringContaining('Label the seed trays.')]);
});

test('with no path and no run, analyze says what to do', () => {
  const { status, stderr } = ctxprof(['analyze']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/no run of .* was found.*Name a trace file/)]);
});

test('--watch survives a half-written line, a new sub-agent, and a file that is cut, deleted and made again', async () => {
  const folder = scratch();
  const session = claudeRun(folder, 'Count the pots.');
  const file = put(join(folder, 'runs/s1.jsonl'), session.records);
  const watching = watch([file], scratch(), folder);
  await watching.shows(1);
  const added = jsonLines(session.user('Again.').reply().records.slice(2));
  appendFileSync(file, added.slice(0, -40));
  await watching.skips();
  appendFileSync(file, added.slice(-40));
  await watching.shows(2);
  const helper = new ClaudeSession({ name: 'h', isSidechain: true, agentId: 'h' }).user('Look.').reply();
  put(join(folder, 'runs/s1/subagents/agent-h.jsonl'), helper.records);
  await watching.shows(2, 1);
  writeFileSync(file, jsonLines(session.records.slice(0, 2)));
  await watching.shows(1, 1);
  rmSync(dirname(file), { recursive: true });
  await watching.says('there is no such file. Waiting.');
  put(file, session.user('Once more.').reply().records);
  await watching.shows(3);
});

test('--watch with no path waits for the first run, and moves on to a new one', async () => {
  const [home, folder] = [scratch(), scratch()];
  const watching = watch([], home, folder);
  await watching.says('no run of');
  put(claudeFile(home, folder, 'first'), claudeRun(folder, 'One.').records);
  await watching.shows(1);
  put(claudeFile(home, folder, 'second'), claudeRun(folder, 'One.').user('Two.').reply().records);
  await watching.shows(2);
});
