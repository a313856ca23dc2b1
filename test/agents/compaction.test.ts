import { expect, test } from 'vitest';
import { claudeCode, codex, copilotCli, geminiCli, openCode } from './support/agents';
import { Workplace } from './support/workplace';

/** An agent adds its own estimate of the last reply and result to what was billed. */
const MARGIN_TOKENS = 1500;

/** Gemini CLI summarises only what lies before one of the user's messages, and so nothing during the first. */
const SECOND_PROMPT = { args: ['--resume', 'latest'] };

const CASES = [
  ['Claude Code', claudeCode, {}, {}],
  ['Claude Code on an older model', claudeCode, {}, { model: 'claude-sonnet-4-6' }],
  [
    'Claude Code with its own window',
    claudeCode,
    { '.claude/settings.json': { autoCompactWindow: 120_000 } },
    {},
  ],
  ['Codex', codex, {}, {}],
  ['Codex with its own limit', codex, { '.codex/config.toml': 'model_auto_compact_token_limit = 60000' }, {}],
  ['Gemini CLI', geminiCli, {}, SECOND_PROMPT],
  [
    'Gemini CLI with its own share',
    geminiCli,
    { '.gemini/settings.json': { model: { compressionThreshold: 0.1 } } },
    SECOND_PROMPT,
  ],
  ['Copilot CLI', copilotCli, {}, {}],
  ['OpenCode', openCode, {}, {}],
];

test.each(CASES)('%s compacts where we say', async (_, agent, files, { model, args }) => {
  const place = new Workplace(agent, files);
  await place.converse({ model, replies: [{ text: 'Done.', inputTokens: 30_000 }] });
  const { compactsAtTokens } = place.ctxprof('analyze', await place.runFile()).threads[0].calls[0];
  expect(compactsAtTokens).toBeGreaterThan(30_000);

  const sizes = [
    30_000,
    compactsAtTokens - MARGIN_TOKENS,
    compactsAtTokens - MARGIN_TOKENS,
    compactsAtTokens + MARGIN_TOKENS,
  ];
  const steps = sizes.map((inputTokens, turn) => ({ shell: `echo ${turn}`, inputTokens }));
  const calls = await place.converse({
    model,
    args,
    async replies({ turn, summarised }) {
      // Copilot asks for its summary beside the next turn, and would end without it.
      if (agent === copilotCli && turn === steps.length) await summarised;
      return steps[turn] ?? { text: 'Done.', inputTokens: 30_000 };
    },
  });
  const kinds = calls.map(({ kind }) => kind).filter((kind) => kind !== 'side');
  expect(kinds.indexOf('summary')).toBe(steps.length);
});
