import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { claudeCode, codex, copilotCli, geminiCli, openCode } from './support/agents';
import { marksIn, textOf } from './support/marks';
import { Workplace } from './support/workplace';

const SERVER = fileURLToPath(new URL('../support/mcp-server.mjs', import.meta.url));
const SHELL_VARIABLES = { SHOP_PLAIN: 'plain', SHOP_TOKEN: 'made-up', SHOP_NAMED: 'named' };
/** Each client fills in some of these, and leaves the others as they are. */
const WRITTEN = [
  '$SHOP_PLAIN',
  '${SHOP_PLAIN}',
  '${SHOP_UNSET:-fallback}',
  '${SHOP_UNSET}',
  '{env:SHOP_TOKEN}',
];
const env = Object.fromEntries(WRITTEN.map((value, index) => [`SHOP_${index}`, value]));

const server = (name, more = {}) => ({
  command: 'node',
  args: [SERVER, name, ...WRITTEN.slice(0, 2)],
  env,
  ...more,
});
const mcpServers = { 'mk-on': server('mk-on'), 'mk-off': server('mk-off') };
const asToml = (name, more) =>
  `[mcp_servers.${name}]\ncommand = "node"\nargs = ${JSON.stringify(server(name).args)}\nenv = { SHOP_0 = "$SHOP_PLAIN" }\n${more}\n`;
const asList = (name, enabled) => ({
  type: 'local',
  command: ['node', ...server(name).args],
  environment: env,
  enabled,
});
const claudeSettings = {
  disabledMcpjsonServers: ['mk-off'],
  permissions: { deny: ['mcp__mk-on__mk-refund'] },
};

test.each([
  [
    'Claude Code',
    claudeCode,
    {
      '.mcp.json': { mcpServers },
      '.claude/settings.json': { ...claudeSettings, env: { SHOP_NAMED: 'set' } },
    },
  ],
  [
    'Claude Code without tool search',
    claudeCode,
    {
      '.mcp.json': { mcpServers },
      '.claude/settings.json': { ...claudeSettings, env: { ENABLE_TOOL_SEARCH: 'false' } },
    },
  ],
  [
    'Codex',
    codex,
    {
      '.codex/config.toml':
        asToml('mk-on', 'required = true\nenv_vars = ["SHOP_NAMED"]') + asToml('mk-off', 'enabled = false'),
    },
  ],
  [
    'Gemini CLI',
    geminiCli,
    {
      '.gemini/settings.json': {
        mcp: { excluded: ['mk-off'] },
        mcpServers: { ...mcpServers, 'mk-on': server('mk-on', { excludeTools: ['mk-refund'] }) },
      },
    },
  ],
  [
    'Copilot CLI',
    copilotCli,
    {
      '.mcp.json': { mcpServers: { ...mcpServers, 'mk-on': server('mk-on', { tools: ['mk-find'] }) } },
      '~/.copilot/settings.json': { disabledMcpServers: ['mk-off'] },
    },
  ],
  [
    'OpenCode',
    openCode,
    {
      'opencode.json': {
        mcp: { 'mk-on': asList('mk-on', true), 'mk-off': asList('mk-off', false) },
        tools: { '*_mk-refund': false },
      },
    },
  ],
])('a server is started and sent as %s does it', async (_, agent, files) => {
  const place = new Workplace(agent, files, { env: SHELL_VARIABLES });
  const log = join(place.home, 'started.jsonl');
  const starts = () => new Set(readFileSync(log, 'utf8').trim().split('\n'));
  const { text } = place.ctxprofWithInput(
    'y\ny\n',
    'budget',
    '--client',
    agent.client,
    '--measure',
    '--text',
  );
  const ours = starts();
  rmSync(log);
  const { request } = (await place.converse()).find(({ kind }) => kind === 'turn');
  expect(ours).toEqual(starts());
  expect(marksIn(text)).toEqual(marksIn(textOf(request)));
});
