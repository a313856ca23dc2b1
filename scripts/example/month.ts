// A made-up month of runs in the example's project, for the picture of the profile.
import {
  OWN_TOOLS,
  PROJECT_NOTES,
  searchHits,
  serviceLog,
  SKILL_LISTING,
  sourceFile,
  SYSTEM_PROMPT,
  testLog,
  TRACKER_TOOLS,
} from './material';
import { Transcript, type ToolUse } from './transcript';

const DAY_MS = 86_400_000;
const MODULES = ['totals', 'tax', 'refund', 'exchange', 'credit', 'ledger', 'fees'];
const REQUESTS = ['Add tests for', 'Speed up', 'Fix the rounding in', 'Tidy', 'Add logging to'];

/** The records of each run, by its id. Weeks have five working days, and the later days are busier. */
export function monthOfRuns(folder: string, nowMs: number): Map<string, object[]> {
  const runs = new Map<string, object[]>();
  for (let daysAgo = 40; daysAgo > 0; daysAgo--) {
    const count = daysAgo % 7 > 4 ? 0 : 1 + (daysAgo < 20 ? daysAgo % 3 : 0);
    for (let index = 0; index < count; index++)
      runs.set(`run-${runs.size}`, oneRun(runs.size, folder, nowMs - daysAgo * DAY_MS));
  }
  return runs;
}

function oneRun(number: number, cwd: string, timeMs: number): object[] {
  const id = `run-${number}`;
  const run = new Transcript(id, { timeMs }, { sessionId: id, cwd });
  const path = `${cwd}/CLAUDE.md`;
  run.snapshot(SYSTEM_PROMPT, [...OWN_TOOLS, ...TRACKER_TOOLS]);
  run.attach({ type: 'skill_listing', content: SKILL_LISTING }, SKILL_LISTING);
  run.attach({ type: 'instructions', files: [{ path }] }, `Contents of ${path}:\n\n${PROJECT_NOTES}`);
  run.prompt(`${REQUESTS[number % REQUESTS.length]} the ${MODULES[number % MODULES.length]} module.`);
  for (let step = 0; step < 14 + ((number * 7) % 30); step++) {
    if (step === 18 && number % 2 === 0) run.prompt('Back from a meeting. Go on.', 30 * 60);
    run.call('', '', [stepOf(number, step, cwd)]);
  }
  run.call('', 'Done, and the tests pass.');
  return run.records;
}

function stepOf(number: number, step: number, cwd: string): ToolUse {
  const bash = (command: string, output: string): ToolUse => ({ name: 'Bash', input: { command }, output });
  if (step === 1 && number % 4 === 0)
    return { name: 'Skill', input: { skill: 'draft-changelog' }, output: 'Launching the skill.' };
  if (step === 2 && number % 3 === 0) return bash('journalctl -u reconcile', serviceLog(500));
  if (step % 5 === 4) return bash('npm test', testLog(160, []));
  if (step % 5 === 0) return { name: 'Grep', input: { pattern: 'Money' }, output: searchHits(30, 'Money') };
  const module = (number + step * step) % MODULES.length;
  const input = { file_path: `${cwd}/src/billing/${MODULES[module]}.ts` };
  return { name: 'Read', input, output: sourceFile(30 - module * 4) };
}
