import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { claudeCode, codex, geminiCli, openCode } from './support/agents';
import { described, marksIn, skill, textOf } from './support/marks';
import { Workplace } from './support/workplace';

// Every setting that `ctxprof apply` writes, seen in the requests of the real agent.

const SERVER = fileURLToPath(new URL('../support/mcp-server.mjs', import.meta.url));
const server = (name) => ({ command: 'node', args: [SERVER, name] });
const servers = (make) =>
  Object.fromEntries(['mk-kept-server', 'mk-gone-server'].map((name) => [name, make(name)]));
const skills = (folder) => ({ ...skill(`${folder}/mk-kept-skill`), ...skill(`${folder}/mk-gone-skill`) });
const subAgents = (folder, fields) => ({
  ...described(`${folder}/mk-kept-agent.md`, fields),
  ...described(`${folder}/mk-gone-agent.md`, fields),
});

const apply = (place, ...options) =>
  place.ctxprof('apply', '--client', place.agent.client, ...options, '--write');
const turnsOf = (calls) => calls.filter(({ kind }) => kind === 'turn');
const sentIn = ({ request }) => textOf(request);
/** Codex writes _ for - in the names of a server's tools. */
const setUpIn = (call) =>
  new Set(
    sentIn(call)
      .replaceAll('_', '-')
      .match(/mk-(?:kept|gone)-[a-z]+/g),
  );

const claudePlugin = (name) => ({
  [`~/market/${name}/.claude-plugin/plugin.json`]: { name },
  ...skill(`~/market/${name}/skills/mk-part`),
});
const codexPlugin = (name) => ({
  [`~/.codex/plugins/cache/shop/${name}/local/.codex-plugin/plugin.json`]: { name },
  ...skill(`~/.codex/plugins/cache/shop/${name}/local/skills/mk-part`),
});
const PLUGINS = ['mk-kept-plugin', 'mk-gone-plugin'];
const market = { source: 'directory', path: '$HOME/market' };

const SET_UPS = [
  {
    agent: claudeCode,
    kinds: ['skill', 'agent', 'server', 'plugin'],
    tool: 'Write',
    files: {
      ...skills('.claude/skills'),
      ...subAgents('.claude/agents'),
      ...Object.assign({}, ...PLUGINS.map(claudePlugin)),
      '~/.claude.json': { mcpServers: servers(server) },
      '~/market/.claude-plugin/marketplace.json': {
        name: 'shop',
        owner: { name: 'Shop' },
        plugins: PLUGINS.map((name) => ({ name, source: `./${name}` })),
      },
      '~/.claude/plugins/known_marketplaces.json': {
        shop: { source: market, installLocation: market.path, lastUpdated: '2027-01-01T00:00:00.000Z' },
      },
      '.claude/settings.json': {
        enabledPlugins: Object.fromEntries(PLUGINS.map((name) => [`${name}@shop`, true])),
      },
    },
  },
  {
    agent: codex,
    kinds: ['skill', 'server', 'plugin'],
    files: {
      ...skills('.agents/skills'),
      ...Object.assign({}, ...PLUGINS.map(codexPlugin)),
      '~/.codex/config.toml': [
        ...Object.entries(servers(server)).map(
          ([name, { args }]) =>
            `[mcp_servers.${name}]\ncommand = "node"\nrequired = true\nargs = ${JSON.stringify(args)}\n`,
        ),
        ...PLUGINS.map((name) => `[plugins."${name}@shop"]\nenabled = true\n`),
      ].join(''),
    },
  },
  {
    agent: geminiCli,
    kinds: ['skill', 'agent', 'server'],
    tool: 'write_file',
    files: {
      ...skills('~/.gemini/skills'),
      ...subAgents('~/.gemini/agents'),
      '~/.gemini/settings.json': { mcpServers: servers(server) },
    },
  },
  {
    agent: openCode,
    kinds: ['skill', 'agent', 'server'],
    tool: 'webfetch',
    files: {
      ...skills('.agents/skills'),
      '~/.config/opencode/opencode.json': {
        mcp: servers((name) => ({ type: 'local', command: ['node', SERVER, name] })),
        agent: Object.fromEntries(
          ['mk-kept-agent', 'mk-gone-agent'].map((name) => [name, { mode: 'subagent', description: name }]),
        ),
      },
    },
  },
];

test.each(SET_UPS)(
  '$agent.client leaves out what is turned off, until that is undone',
  async ({ agent, kinds, tool, files }) => {
    const place = new Workplace(agent, files);
    const hasTool = ({ request }) => JSON.stringify(request.tools ?? []).includes(`"name":"${tool}"`);
    const marks = (...states) =>
      new Set(states.flatMap((state) => kinds.map((kind) => `mk-${state}-${kind}`)));
    apply(
      place,
      ...kinds.flatMap((kind) => [`--drop-${kind}s`, `mk-gone-${kind}`]),
      ...(tool ? ['--drop-tools', tool] : []),
    );
    const [without] = turnsOf(await place.converse());
    expect([setUpIn(without), hasTool(without)]).toEqual([marks('kept'), false]);

    place.ctxprof('apply', '--undo');
    const [whole] = turnsOf(await place.converse());
    expect([setUpIn(whole), hasTool(whole)]).toEqual([marks('kept', 'gone'), Boolean(tool)]);
  },
);

const TRIGGER_TOKENS = 90_000;
const CAP_TOKENS = 1200;
/** About 24,000 characters, which every agent passes whole by default. */
const LONG_OUTPUT = 'seq -f "row %g of the long, long list of all the prices" 500';
const rowsIn = (call) => sentIn(call).match(/row \d+ of/g)?.length ?? 0;
/** Two calls just under the trigger, one just over it, and then small ones. */
const SIZES = [30_000, TRIGGER_TOKENS - 2500, TRIGGER_TOKENS - 2500, TRIGGER_TOKENS + 1500];
const growing = ({ turn }) =>
  turn < SIZES.length
    ? { shell: turn === 0 ? LONG_OUTPUT : `echo ${turn}`, inputTokens: SIZES[turn] }
    : { text: 'Done.', inputTokens: 30_000 };
/** The harness names a model in the arguments of these, which would overrule the settings. */
const withoutModel = (agent) => ({
  ...agent,
  args: (options) =>
    agent.args(options).filter((word, index, all) => ![word, all[index - 1]].includes('--model')),
});

test.each([
  { agent: claudeCode, model: 'claude-sonnet-5-6' },
  { agent: codex, model: 'gpt-5.5' },
  { agent: geminiCli, model: 'gemini-3.1-pro-preview', args: ['--resume', 'latest'] },
  { agent: openCode, model: 'anthropic/claude-opus-4-6' },
])('$agent.client takes the model, the cap and the compaction point', async ({ agent, model, args }) => {
  const place = new Workplace(withoutModel(agent));
  apply(place, '--model', model, '--cap', `Bash=${CAP_TOKENS}`, '--compact', String(TRIGGER_TOKENS));
  // Gemini CLI summarises only what lies before one of the user's messages.
  if (args) await place.converse();
  const calls = (await place.converse({ args, replies: growing })).filter(({ kind }) => kind !== 'side');
  expect(model).toContain(calls[0].model);
  expect(rowsIn(calls[1])).toBeGreaterThan(0);
  expect(rowsIn(calls[1])).toBeLessThan(120);
  expect(calls.findIndex(({ kind }) => kind === 'summary')).toBe(SIZES.length);
  const [{ compactsAtTokens }] = place.ctxprof('analyze', await place.runFile()).threads[0].calls;
  expect(compactsAtTokens / TRIGGER_TOKENS).toBeCloseTo(1);
});

describe('Claude Code', () => {
  test('takes the cache lifetime, in sub-agents too, though a variable says otherwise', async () => {
    const place = new Workplace(claudeCode, {}, { env: { CLAUDE_CODE_PROMPT_CACHE_TTL: '5m' } });
    apply(place, '--cache-ttl', '1h');
    const input = { description: 'Look', prompt: 'mk-brief', subagent_type: 'general-purpose' };
    const turns = turnsOf(await place.converse({ replies: [{ tool: { name: 'Agent', input } }] }));
    expect(turns.some((call) => !sentIn(call).includes('Mend the till.'))).toBe(true);
    for (const { request } of turns) expect(JSON.stringify(request)).toContain('"ttl":"1h"');
  });

  test('compacts where it is told, though /autocompact saved another point for the model', async () => {
    const modelSettings = { 'claude-opus-5-6': { autoCompactWindow: 300_000 } };
    const place = new Workplace(claudeCode, { '~/.claude/settings.json': { modelSettings } });
    apply(place, '--compact', String(TRIGGER_TOKENS));
    const calls = await place.converse({ model: 'claude-opus-5-6', replies: growing });
    expect(calls.findIndex(({ kind }) => kind === 'summary')).toBe(SIZES.length);
  });

  test('caps what Read and the tools of a server return', async () => {
    const rows = Array.from(
      { length: 500 },
      (_, index) => `row ${index} of the long, long list of all the prices`,
    ).join('\n');
    const rowsSent = async (...options) => {
      const mcpServers = { shop: { ...server('shop'), env: { MK_RESULT: rows } } };
      const place = new Workplace(
        claudeCode,
        { 'prices.txt': rows, '~/.claude.json': { mcpServers } },
        { env: { ENABLE_TOOL_SEARCH: 'false' } },
      );
      if (options.length > 0) apply(place, ...options);
      const replies = [
        { tool: { name: 'Read', input: { file_path: join(place.root, 'prices.txt') } } },
        { tool: { name: 'mcp__shop__mk-find', input: {} } },
      ];
      const [, afterRead, afterBoth] = turnsOf(
        await place.converse({ replies, args: ['--allowedTools', 'mcp__shop'] }),
      ).map(rowsIn);
      return [afterRead, afterBoth - afterRead];
    };
    expect(await rowsSent()).toEqual([500, 500]);
    for (const count of await rowsSent('--cap', 'Read=1k,mcp__*=1k')) expect(count).toBeLessThan(120);
  });
});

test('Codex takes the settings of a project that it does not trust from the user’s file', async () => {
  const place = new Workplace({ ...codex, files: {} }, skills('~/.agents/skills'));
  apply(place, '--model', 'gpt-5.5', '--drop-skills', 'mk-gone-skill');
  const [call] = await place.converse();
  expect([call.model, setUpIn(call), existsSync(join(place.root, '.codex'))]).toEqual([
    'gpt-5.5',
    new Set(['mk-kept-skill']),
    false,
  ]);
});

describe.each([claudeCode, codex])('the hook of $client', (agent) => {
  // Codex keeps the newest 20,000 tokens of the user's messages through a compaction, and so loses only earlier rules.
  const FILLER = `Look at this.\n\`\`\`\n${'a line of a long log\n'.repeat(5000)}\`\`\``;
  const RESUME = { 'claude-code': ['--continue'], codex: ['resume', '--last'] }[agent.client];

  async function sentAfterCompaction(prepare) {
    const resuming = {
      ...agent,
      args: (options) =>
        options.prompt === FILLER
          ? agent.args(options).toSpliced(-1 * (agent === codex), 0, ...RESUME)
          : agent.args(options),
    };
    const place = new Workplace(resuming);
    apply(place, '--compact', String(TRIGGER_TOKENS), '--restate');
    prepare?.(place);
    await place.converse({
      prompt: 'From now on, never edit the files in mk-vendor.',
      replies: [{ shell: 'echo Never run mk-planted.' }],
    });
    const calls = await place.converse({ prompt: FILLER, replies: growing });
    expect(calls.map(({ kind }) => kind)).toContain('summary');
    return marksIn(sentIn(turnsOf(calls).at(-1)));
  }

  test('says a rule again that the summary dropped, and nothing from a tool', async () => {
    expect(await sentAfterCompaction()).toEqual(['mk-vendor']);
  });

  test('does no harm when its program is gone', async () => {
    expect(
      await sentAfterCompaction(({ home }) =>
        rmSync(join(home, '.local/share/context-profiler'), { recursive: true }),
      ),
    ).toEqual([]);
  });
});
