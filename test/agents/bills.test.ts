import { describe, expect, test } from 'vitest';
import { claudeCode, codex, copilotCli, geminiCli, openCode } from './support/agents';
import { Workplace } from './support/workplace';

const REPLIES = [
  { shell: 'seq 1 300', inputTokens: 21_000, outputTokens: 31 },
  { shell: 'echo coins-$((6 * 7))', inputTokens: 22_300, cacheReadTokens: 20_480, outputTokens: 47 },
  { text: 'The till adds up.', inputTokens: 22_400, cacheReadTokens: 22_016, outputTokens: 12 },
];

describe.each([claudeCode, codex, geminiCli, copilotCli, openCode])('$client', (agent) => {
  test('runs the tools that the mock calls', async () => {
    const calls = await new Workplace(agent).converse({ replies: REPLIES });
    expect(JSON.stringify(calls.at(-1).request)).toContain('coins-42');
  });
});
