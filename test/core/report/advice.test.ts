import { describe, expect, test } from 'vitest';
import { AGENTS } from '../../../src/core/agents';
import { adviceOn } from '../../../src/core/agents/advice';
import { rankSavings } from '../../../src/core/analysis/replay/ranking';
import { requestFieldsOf } from '../../../src/core/report/request-fields';
import { findSavings } from '../../../src/core/report/savings';
import { commandOf } from '../../../src/core/wording/adjustments';
import { findingsOf, started, work } from '../../support/findings';
import { paperRun, steps } from '../../support/paper-run';
import { profileOf } from '../../support/profile';

const compact = (triggerTokens) => ({ compact: { triggerTokens, summaryTokens: 3500 } });

test.each([
  ['claude-code', compact(100_000), 'setting', 'when Claude Code restarts'],
  ['claude-code', compact(50_000), 'habit', 'type /compact'],
  ['pi', compact(100_000), 'habit', 'type /new'],
  ['claude-code', { stablePrefix: true }, 'none', 'Claude Code has no setting'],
  ['codex', { cacheTtl: '12h' }, 'none', 'Codex has no setting to choose the cache lifetime.'],
  ['gemini-cli', { filterTools: ['run_shell_command'] }, 'habit', 'Add to GEMINI.md'],
  [
    'a program of your own',
    { caps: [{ tool: 'search', tokens: 2000 }] },
    'code',
    'cut that of search to 2k tokens',
  ],
])('for %s, %j is a matter of %s', (id, policy, lever, words) => {
  const advice = adviceOn(
    policy,
    AGENTS.find((agent) => agent.id === id),
  );
  expect(advice).toMatchObject({ lever, remedy: expect.stringContaining(words) });
  expect(advice.apply).toEqual(lever === 'setting' ? { agent: id, adjustment: policy } : undefined);
});

test('each provider gets its own fields', () => {
  expect(requestFieldsOf({ cacheTtl: '1h' }, 'claude-sonnet-4-6')).toEqual({
    cache_control: { type: 'ephemeral', ttl: '1h' },
  });
  expect(requestFieldsOf({ cacheTtl: '24h' }, 'gpt-5.2')).toEqual({ prompt_cache_retention: '24h' });
  expect(requestFieldsOf({ cacheTtl: '12h', ...compact(90_000) }, 'gpt-6.2-sol')).toEqual({
    prompt_cache_options: { ttl: '12h' },
    context_management: [{ type: 'compaction', compact_threshold: 90_000 }],
  });
  expect(requestFieldsOf(compact(90_000), 'gemini-3.8-flash')).toBeNull();
});

test('a name from a trace stays one word of the command', () => {
  expect(commandOf({ agent: 'codex', adjustment: { dropSkills: ["a'; $(date)", 'b'] } })).toBe(
    `ctxprof apply --client codex --drop-skills 'a'\\''; $(date),b'`,
  );
});

test('what costs the model nothing comes first from 2% of the bill, and what nobody can change is left out', () => {
  const saving = (title, savedUsd, more = {}) => ({
    title,
    savedUsd,
    lever: 'habit',
    isTradeOff: false,
    remedy: '',
    ...more,
  });
  const savings = [
    saving('small', 1.9),
    saving('trade', 40, { isTradeOff: true }),
    saving('free', 2),
    saving('fate', 50, { lever: 'none' }),
  ];
  expect(rankSavings(savings, 100).map(({ title }) => title)).toEqual(['free', 'trade', 'small']);
});

describe('the changes for one run', () => {
  test('name an expiry once, as the setting that ends it', async () => {
    const session = work(started({ unrecordedTokens: 60_000 }), 2);
    for (let pause = 0; pause < 3; pause++)
      session
        .wait(1200)
        .user('Go on.')
        .reply('Done.', { read: 0, write: session.storedTokens + 10 });
    expect(await findingsOf('cache-break', session)).toMatchObject([
      { lever: 'habit', remedy: expect.stringContaining('/compact') },
    ]);
    expect(await findSavings(await profileOf(session.records))).toMatchObject([
      {
        title: 'Use the 1h cache lifetime',
        lever: 'setting',
        apply: { agent: 'claude-code', adjustment: { cacheTtl: '1h' } },
      },
    ]);
  });

  test('try no cut at or below 100k tokens', async () => {
    const titlesAt = async (tokens) =>
      (await findSavings(paperRun([{ tokens }, ...steps(100, { tokens: 0 })]))).map(({ title }) => title);
    expect(await titlesAt(86_900)).toEqual([]);
    expect(await titlesAt(97_000)).toEqual([expect.stringContaining('above 100k')]);
  });
});
