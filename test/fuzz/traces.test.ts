import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { documentRanges } from '../../src/core/basics/json-ranges';
import { readAllTexts } from '../../src/core/report/export/snapshot';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { RULES } from '../../src/core/rules/traces';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { ClaudeSession, filler, thinking, toolUse } from '../support/claude-session';
import { jsonLines, scratch, traceFile } from '../support/files';
import { FORMAT_FIXTURES } from '../support/format-fixtures';
import { allowRefusal, exercise } from './exercise';
import { editLists, failuresOf, mutated, mutatedText, RUNS } from './mutate';

const SETTINGS = { ...DEFAULT_SETTINGS, rules: Object.fromEntries(RULES.map(({ id }) => [id, 'warning'])) };
const TIMEOUT_MS = 60_000 + RUNS * 1000;

/** The fixture of Claude Code is short. This run has a sub-agent, a cache break and a compaction. */
function eventfulRun() {
  const session = new ClaudeSession().user('Sort the parcels. Never open a sealed one.');
  session.tool('TodoWrite', { todos: [{ content: 'Sort', status: 'pending' }] }, 'Noted.');
  for (let n = 0; n < 3; n++) session.tool('Read', { file_path: '/depot/shelves.ts' }, filler(120));
  session.tool('Bash', { command: 'npm test' }, 'sort: not found', { isError: true });
  session.reply([thinking('Ask.'), toolUse('t1', 'Task', { description: 'Find', prompt: 'Find a parcel.' })]);
  session.result('t1', 'Found.', { toolUseResult: { agentId: 'a1' } });
  session.wait(9000).reply('Sorted.', { read: 0, write: session.storedTokens });
  session.compact('Parcels were sorted.').tool('mcp__depot__weigh', { id: 1 }, '{"grams": 4}').reply();
  const agent = new ClaudeSession({ name: 'a', isSidechain: true, agentId: 'a1' }).user('Find a parcel.');
  return traceFile(session.records, { 's1/subagents/agent-a1.jsonl': agent.reply().records });
}

/** Changes one of the trace's files in each round, as JSON or, now and then, as text. */
async function fuzz(file, count) {
  const sample = new OpenTrace(file);
  await sample.profile(SETTINGS);
  const originals = sample.files.map((own) => ({ own, bytes: readFileSync(own) }));
  let readCount = 0;
  const failures = await failuresOf(editLists(basename(file), count), async (edits) => {
    const [[, , choice]] = edits;
    const { own, bytes } = originals[choice % 3 === 0 ? (choice >> 2) % originals.length : 0];
    const records = documentRanges(bytes).map(({ start, end }) =>
      JSON.parse(bytes.toString('utf8', start, end)),
    );
    const isAsText = choice % 11 === 0;
    writeFileSync(
      own,
      isAsText ? mutatedText(String(bytes), edits, ['\n', '"']) : jsonLines(mutated(records, edits)),
    );
    try {
      const profile = await new OpenTrace(file).profile(SETTINGS).catch(allowRefusal);
      if (!profile) return;
      readCount++;
      await exercise(profile, choice);
      await readAllTexts(profile);
    } finally {
      writeFileSync(own, bytes);
    }
  });
  expect(failures).toEqual([]);
  expect(readCount).toBeGreaterThan(0);
  expect([Object.keys(Object.prototype), Object.keys(Object)]).toEqual([[], []]);
}

test.each(FORMAT_FIXTURES)(
  '$formatId: $name, mutated, is analysed or refused in words',
  { timeout: TIMEOUT_MS },
  ({ file, name }) => {
    const folder = scratch();
    cpSync(dirname(file), folder, { recursive: true });
    return fuzz(join(folder, name), RUNS);
  },
);

test('an eventful run, mutated, is analysed or refused in words', { timeout: 5 * TIMEOUT_MS }, () =>
  fuzz(eventfulRun(), 5 * RUNS),
);
