import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { contextOf } from '../../src/core/analysis/analyze';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { laterRuns, OpenTrace } from '../../src/engine/read/open-trace';
import { ClaudeSession } from '../support/claude-session';
import { jsonLines, scratch, traceFile } from '../support/files';
import { FORMAT_FIXTURES, recordsOf } from '../support/format-fixtures';
import { reportFrom } from '../support/profile';

const context = () => contextOf(DEFAULT_SETTINGS);
const reportOf = (analysis) => reportFrom({ analysis, findings: [] });

/** Gives the number of later runs, each of which must be what a reading of the whole file makes of it. */
async function compareRuns(file) {
  let count = 0;
  for await (const { analysis } of laterRuns(file, context())) {
    const whole = await new OpenTrace(file, analysis.trace.runs.shown).analysis(context());
    expect(reportOf(analysis)).toEqual(reportOf(whole));
    count++;
  }
  return count;
}

/** A copy under other ids, as a second run of the same program would write it. */
const renamed = (records, suffix) =>
  JSON.parse(JSON.stringify(records), (key, value) =>
    /(?:id|uuid)$/i.test(key) && typeof value === 'string' && value ? value + suffix : value,
  );

const session = (name) => renamed(new ClaudeSession().user(`Count ${name}.`).reply().records, name);

test.each(
  `ai-sdk-devtools atif claude-stream-json codex copilot-chat gemini-cli google-adk langsmith messages
  mini-swe-agent openai-agents opencode openhands otel pi qwen-code swe-agent`.split(/\s+/),
)('a run of %s is the same when it is read from its own records', async (format) => {
  let count = 0;
  for (const { file } of FORMAT_FIXTURES.filter(({ formatId }) => formatId === format)) {
    const records = recordsOf(readFileSync(file));
    count += await compareRuns(file);
    count += await compareRuns(traceFile([...records, ...renamed(records, 'b')]));
  }
  expect(count).toBeGreaterThan(0);
});

test.each([
  ['a damaged line', (records) => `{oops}\n${jsonLines(records)}{"half`],
  ['one indented list', (records) => JSON.stringify(records, null, 2)],
  ['a byte order mark and CRLF', (records) => `\uFEFF${jsonLines(records).replaceAll('\n', '\r\n')}`],
  ['compression', (records) => gzipSync(jsonLines(records))],
])('so it is with %s', async (_, saved) => {
  expect(await compareRuns(traceFile(saved(['a', 'b', 'c'].flatMap(session))))).toBe(2);
});

test('so it is for spans that lie in the files of a folder', async () => {
  const span = (traceId, spanId) => ({
    traceId,
    spanId,
    parentSpanId: 'root',
    name: 'chat',
    startTime: 1_790_000_000 + Number(spanId),
    attributes: { 'gen_ai.request.model': 'gpt-5.5', 'gen_ai.usage.input_tokens': 100 * Number(spanId) },
  });
  const folder = scratch({
    'spans/1.json': [span('a', '1'), span('b', '2')],
    'spans/2.json': [span('b', '3'), span('c', '4')],
  });
  expect(await compareRuns(join(folder, 'spans'))).toBe(2);
});

test('the file is passed over once, however many runs it holds', async () => {
  const text = jsonLines(Array.from({ length: 30 }, (_, index) => session(`${index}`)).flat());
  let [runCount, passes] = [1, 0];
  const onProgress = (readBytes) => (passes += Number(readBytes === text.length));
  for await (const _ of laterRuns(traceFile(text), context(), { onProgress })) runCount++;
  expect([runCount, passes]).toEqual([30, 1]);
});
