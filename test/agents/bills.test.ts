import { expect, test } from 'vitest';
import { AGENTS, qwenCode } from './support/agents';
import { textOf } from './support/marks';
import { Workplace } from './support/workplace';

const REPLIES = [
  { shell: 'seq 1 300', inputTokens: 21_000, outputTokens: 31 },
  { shell: 'echo coins-$((6 * 7))', inputTokens: 22_300, cacheReadTokens: 20_480, outputTokens: 47 },
  { text: 'The till adds up.', inputTokens: 22_400, cacheReadTokens: 22_016, outputTokens: 12 },
];

const usageOf = ({ inputTokens, cacheReadTokens, outputTokens }) => ({
  inputTokens,
  cacheReadTokens,
  outputTokens,
});

/** What of the conversation a text holds, in its order. */
const stepsIn = (text) => text.match(/Mend the till\.|seq 1 300|\b299\s+300\b|coins-42|The till adds up\./g);

test.each([...AGENTS, qwenCode])(
  'the run of $client is found, with the bill and the windows that the mock saw',
  async (agent) => {
    const place = new Workplace(agent);
    const turns = (await place.converse({ replies: REPLIES })).filter(({ kind }) => kind === 'turn');
    const file = await place.runFile();
    const report = place.ctxprof('analyze', file);
    const [{ calls }] = report.threads;
    expect(calls.map(usageOf)).toEqual(REPLIES.map((_, index) => turns[index].usage));
    expect([calls.map(({ basis }) => basis), report.problems]).toEqual([['billed', 'billed', 'billed'], []]);
    expect(usageOf(report.totals)).toEqual({
      inputTokens: 65_700,
      cacheReadTokens: 42_496,
      outputTokens: 90,
    });

    for (const [index, { id }] of calls.entries()) {
      const { blocks } = place.ctxprof('window', file, '--call', id);
      const { request, usage } = turns[index];
      const received = textOf(request.messages ?? request.input ?? request.contents);
      expect(stepsIn(blocks.map(({ text }) => text).join('\n'))).toEqual(stepsIn(received));
      expect(blocks.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(usage.inputTokens);
    }
  },
);
