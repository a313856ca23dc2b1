import { describe, expect, it } from 'vitest';
import { ClaudeSession, filler, text, toolUse } from '../../support/claude-session';
import { profileOf, reportOf, windowAt } from '../../support/profile';

/** How much the estimate grew over the session's last step. */
async function growthOf(session) {
  const [before, after] = (await reportOf(session.records)).threads[0].calls.slice(-2);
  return after.estimatedTokens - before.estimatedTokens;
}

function step(parts, { outputTokens = 1, result = 'Done', ...options } = {}) {
  const session = new ClaudeSession(options).user('Close the ledger.');
  session.reply(parts, { usage: { output_tokens: outputTokens } });
  for (const { id } of parts.filter(({ type }) => type === 'tool_use')) session.result(id, result);
  return session.reply();
}

const CALL = toolUse('t1', 'Bash', { command: 'ls' });
const thought = (words, hiddenBytes) => ({
  type: 'thinking',
  thinking: words,
  signature: Buffer.alloc(hiddenBytes + 200).toString('base64'),
});

describe('thinking that the file does not show', () => {
  const thinkingTokens = async (part, options) =>
    (await growthOf(step([part, CALL], options))) - (await growthOf(step([CALL], options)));

  it.each([
    ['hidden', ''],
    ['summarised', 'The ledger needs closing.'],
  ])('is the rest of the output where it is %s', async (_name, words) => {
    const options = { model: 'claude-opus-5', outputTokens: 3000 };
    const larger = await thinkingTokens(thought(words, 7000), { ...options, outputTokens: 3500 });
    const tokens = await thinkingTokens(thought(words, 7000), options);
    expect(larger - tokens).toBe(500);
    // The call is part of the output, though it comes in a later record.
    expect(3000 - tokens).toBeGreaterThan(30);
    expect(3000 - tokens).toBeLessThan(60);
  });

  it('is sized by its signature where the output count is an early one', async () => {
    expect(await thinkingTokens(thought('The ledger needs closing.', 7600), { outputTokens: 60 })).toBe(2015);
  });

  it('keeps the size of its text where that is all of it', async () => {
    const words = filler(20);
    const asText = await thinkingTokens(text(words), { outputTokens: 5000 });
    expect(await thinkingTokens(thought(words, words.length), { outputTokens: 5000 })).toBe(asText + 15);
  });
});

it('adds the wrapper of parallel calls once', async () => {
  const calls = (count) =>
    growthOf(step(Array.from({ length: count }, (_, n) => ({ ...CALL, id: `t${n}` }))));
  const [one, two, three] = [await calls(1), await calls(2), await calls(3)];
  expect(two - one - (three - two)).toBe(27 - 5);
});

it('leaves out the plan that newer versions copy into their call', async () => {
  const growth = (version) =>
    growthOf(step([toolUse('t1', 'ExitPlanMode', { plan: filler(50) })], { version }));
  expect(await growth('2.0.9')).toBeGreaterThan(900);
  expect(await growth('2.1.119')).toBeLessThan(100);
});

it("puts a loaded tool's unrecorded definition under tools, at its billed size", async () => {
  const session = new ClaudeSession().user('Fetch the rates.');
  session.tool('ToolSearch', { query: 'select:WebFetch' }, [
    { type: 'tool_reference', tool_name: 'WebFetch' },
  ]);
  session.reply('Loaded.', { write: 2000 });
  const window = await windowAt(await profileOf(session.records));
  expect(window.at(-1)).toMatchObject({ layer: 'tools', label: 'WebFetch' });
  expect(window.at(-1).tokens).toBeGreaterThan(1900);
});
