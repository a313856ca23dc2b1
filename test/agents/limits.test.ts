import { expect, test } from 'vitest';
import { claudeCode, codex } from './support/agents';
import { Workplace } from './support/workplace';

/** An agent adds its own estimate of what came after the last bill. */
const MARGIN_TOKENS = 1500;

// Gemini CLI is left out: it cuts its history only at a later prompt, and these runs have one.
test.each([
  ['Claude Code', claudeCode, {}],
  ['Claude Code with a window', claudeCode, { '.claude/settings.json': { autoCompactWindow: 120_000 } }],
  [
    'Claude Code with a percentage',
    claudeCode,
    { '.claude/settings.json': { env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '50' } } },
  ],
  ['Codex with a limit', codex, { '~/.codex/config.toml': 'model_auto_compact_token_limit = 60000\n' }],
])('%s compacts where we say', async (_, agent, files) => {
  const place = new Workplace(agent, files);
  await place.converse();
  const { compactsAtTokens } = place.ctxprof('analyze').threads[0].calls.at(-1);
  const sizes = [30_000, compactsAtTokens - MARGIN_TOKENS, compactsAtTokens + MARGIN_TOKENS];
  const calls = await place.converse({
    replies: sizes.map((inputTokens) => ({ shell: 'true', inputTokens })),
  });
  const kinds = calls.map(({ kind }) => kind).filter((kind) => kind !== 'side');
  expect(kinds.indexOf('summary')).toBe(sizes.length);
});
