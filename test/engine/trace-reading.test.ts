import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { scratch } from '../support/files';
import { profileFile, profileOf, reportFrom, reportOf } from '../support/profile';

const request = (id, timestamp) => ({
  request: { model: 'gpt-4.1', messages: [{ role: 'user', content: 'High tide?' }] },
  response: { id, usage: { prompt_tokens: 10 } },
  timestamp,
});
const idsOf = (profile) => reportFrom(profile).threads.flatMap(({ calls }) => calls.map(({ id }) => id));

describe('a folder', () => {
  test('is read in the order of its times, and names the JSON that it leaves out', async () => {
    const folder = scratch({
      'a.json': [request('late', 1.8e9)],
      'b.json': [request('early', 1.7e9)],
      'settings.json': '{}',
      'notes.md': 'Notes',
    });
    const profile = await profileFile(folder);
    expect(idsOf(profile)).toEqual(['early', 'late']);
    expect(reportFrom(profile).problems.map(({ file }) => file)).toEqual(['settings.json']);
  });

  test('without times is read in the order of its numbers, also as it grows', async () => {
    const folder = scratch({ 'call-10.json': [request('r10')], 'call-9.json': [request('r9')] });
    const trace = new OpenTrace(folder);
    expect(idsOf(await trace.profile(DEFAULT_SETTINGS))).toEqual(['r9', 'r10']);
    for (const number of [11, 2]) {
      writeFileSync(join(folder, `call-${number}.json`), JSON.stringify(request(`r${number}`)));
      await trace.profile(DEFAULT_SETTINGS);
    }
    expect(idsOf(await trace.profile(DEFAULT_SETTINGS))).toEqual(['r2', 'r9', 'r10', 'r11']);
  });

  test('of anything else is refused', async () => {
    await expect(profileFile(scratch({ 'notes.md': 'Notes' }))).rejects.toThrow(
      'holds no files of one request each',
    );
  });
});

describe('a near miss', () => {
  test.each([
    [{ request: { model: 'gpt-4.1' } }, 'Request log format, but its "request" has no "messages"'],
    [{ model: 'gpt-4.1', choices: [] }, 'without the "request"'],
    [{ log: { creator: {} } }, 'HAR format, but it has no "log.entries"'],
    [
      { log: { entries: [{ request: { url: 'https://example.com' } }] } },
      'None of its entries is a request to a model',
    ],
    [{ call_type: 'acompletion' }, 'LiteLLM log format, but it was saved without its "messages"'],
    [{ schema_version: 'ATIF-v1.7' }, 'ATIF format, but it has no "steps"'],
    [{ trajectory: [{ observation: '' }] }, 'SWE-agent format, but it has no "history"'],
    [{ trajectory_format: 'mini-swe-agent-1' }, 'mini-swe-agent format, but it has no "messages"'],
    [{ instance_id: 'a', history: null }, 'OpenHands format, but its "history" holds no events'],
    [
      { resourceLogs: [] },
      'OpenTelemetry format, but it holds no spans, and no log records of GenAI messages',
    ],
    [{ spanId: 'a', name: 'GET' }, 'No span has the GenAI or OpenInference attributes'],
    [{ id: 't', observations: ['o1'] }, 'Langfuse format, but it holds no whole observations'],
    [{ id: 'r', run_type: 'chain' }, 'No run has the type "llm"'],
    [[{ content: 'Hello' }], 'Message list format, but its messages have no "role"'],
  ])('%j says what is missing', async (value, words) => {
    await expect(profileOf(JSON.stringify(value, null, 2))).rejects.toThrow(words);
  });
});

describe('a pretty-printed document', () => {
  const text = JSON.stringify(request('r1'), null, 2);

  test('that is cut off is refused', async () => {
    await expect(profileOf(text.split('\n').slice(0, 7).join('\n'))).rejects.toThrow(
      'ends too early, at line 7',
    );
  });

  test('with a fault names its line, and quotes none of it', async () => {
    const error = await profileOf(text.replace('"gpt-4.1"', 'secret')).catch((thrown) => thrown);
    expect(error.message).toContain('line 3 is not valid JSON');
    expect(error.message).not.toContain('secret');
  });

  test('may be followed by others, the last of them half written', async () => {
    const report = await reportOf(`${text}\n${text.replace('r1', 'r2')}\n${text.slice(0, 40)}`);
    expect(report.threads[0].calls.map(({ line }) => line)).toEqual([1, 18]);
    expect(report.problems.map(({ line }) => line)).toEqual([35]);
  });

  test('is not mistaken for JSON Lines whose first line is damaged', async () => {
    const report = await reportOf(`{"request":{"model":"gpt\n${JSON.stringify(request('r1'))}\n`);
    expect([report.totals.calls, report.problems[0].line]).toEqual([1, 1]);
  });
});
