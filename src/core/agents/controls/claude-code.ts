import { join } from 'pathe';
import { refuse } from '../../basics/input-error';
import { asObject } from '../../basics/json';
import { serverIdOf } from '../../model/setup';
import { formatTokens, preview } from '../../wording/quantities';
import { claudeCode, LEAST_COMPACT_WINDOW_TOKENS, RESERVE_TOKENS, userFolderOf } from '../claude-code';
import { CHARS_PER_TOKEN, literal, pluginIdsOf, type AgentControls, type ControlContext } from './controls';
import { posixCommand, setRestateHook } from './restate-hook';
import type { Adjustment } from '../../model/policy';

// From runs of Claude Code 2.1.358 and the types of its SDK, as of 2027-01-04.

/** Up to what the largest window of any of its models allows. */
const TRIGGER_TOKENS = {
  least: LEAST_COMPACT_WINDOW_TOKENS - RESERVE_TOKENS,
  most: 1_000_000 - RESERVE_TOKENS,
};
/** It holds `bashOutputMaxChars` between these numbers of characters. */
const BASH_CAP_TOKENS = { least: 4000 / CHARS_PER_TOKEN, most: 128_000 / CHARS_PER_TOKEN };
const CACHE_TTLS = ['5m', '1h'];
/** In a rule of `permissions.deny`. */
const RULE_SYNTAX = /[()]/;

export const claudeCodeControls: AgentControls = {
  projectFile: ({ folders }) => join(folders[0] ?? '', '.claude/settings.local.json'),
  userFile: (place) => join(userFolderOf(place), 'settings.json'),
  objectionTo,
  set: {
    compact: ({ triggerTokens }, context) => setCompactWindow(triggerTokens + RESERVE_TOKENS, context),
    cacheTtl(ttl, context) {
      setWithVariable(context, 'promptCacheTtl', 'CLAUDE_CODE_PROMPT_CACHE_TTL', ttl);
      setWithVariable(context, 'subagentPromptCacheTtl', 'CLAUDE_CODE_SUBAGENT_PROMPT_CACHE_TTL', ttl);
    },
    caps(caps, context) {
      for (const { tool, tokens } of caps) setCap(tool, tokens, context);
    },
    model: (model, context) => setWithVariable(context, 'model', 'ANTHROPIC_MODEL', model),
    dropTools(names, context) {
      for (const name of names) deny(literal(name, RULE_SYNTAX), context);
    },
    dropAgents(names, context) {
      for (const name of names) deny(`Agent(${literal(name, /[()*]/)})`, context);
    },
    dropSkills(names, context) {
      for (const name of names) dropSkill(name, context);
    },
    dropServers(names, context) {
      for (const name of names) dropServer(serverIdOf(name), context);
    },
    dropPlugins(names, { narrowest, values }) {
      const knownIds = Object.keys(asObject(values.enabledPlugins));
      for (const id of names.flatMap((name) => pluginIdsOf(name, knownIds)))
        narrowest.set(['enabledPlugins', id], false);
    },
    restate(_, { narrowest, hookProgram, values, note }) {
      // On Windows too, where it runs hooks in Git's bash.
      setRestateHook(narrowest, posixCommand(hookProgram, [claudeCode.id]));
      if (values.disableAllHooks === true) note('The hook will not run until you take disableAllHooks out.');
    },
  },
};

function objectionTo({ compact, cacheTtl, caps = [] }: Adjustment): string | undefined {
  if (cacheTtl !== undefined && !CACHE_TTLS.includes(cacheTtl))
    return `Claude Code has no cache lifetime "${preview(cacheTtl)}". It has ${CACHE_TTLS.join(' and ')}.`;
  const other = caps.find(({ tool }) => !/^(?:Bash$|Read$|mcp__)/.test(tool));
  if (other) return `Claude Code can cap Bash, Read and mcp__*, but not "${preview(other.tool)}".`;
  return (
    outside(TRIGGER_TOKENS, compact?.triggerTokens, 'be set to compact') ??
    outside(BASH_CAP_TOKENS, caps.findLast(({ tool }) => tool === 'Bash')?.tokens, 'cap Bash')
  );
}

function outside(
  { least, most }: typeof TRIGGER_TOKENS,
  tokens: number | undefined,
  deed: string,
): string | undefined {
  if (tokens === undefined || (tokens >= least && tokens <= most)) return undefined;
  return `Claude Code can ${deed} only between ${formatTokens(least)} and ${formatTokens(most)} tokens.`;
}

/** A variable overrules the key, so where one is set, the settings overrule that too. */
function setWithVariable(
  context: ControlContext,
  key: string,
  variable: string,
  value: string | number,
): void {
  const { narrowest, values, place } = context;
  narrowest.set([key], value);
  if (asObject(values.env)[variable] ?? place.env[variable]) narrowest.set(['env', variable], String(value));
}

function setCompactWindow(tokens: number, context: ControlContext): void {
  const { narrowest, values, note } = context;
  setWithVariable(context, 'autoCompactWindow', 'CLAUDE_CODE_AUTO_COMPACT_WINDOW', tokens);
  // `/autocompact` saves a window for one model, which replaces the general one.
  for (const [model, own] of Object.entries(asObject(values.modelSettings)))
    if (asObject(own).autoCompactWindow !== undefined)
      narrowest.set(['modelSettings', model, 'autoCompactWindow'], tokens);
  const { isCompactionOff, compactsAtShare } = claudeCode.limits.pickSettings(values);
  if (isCompactionOff) note('Your settings turn automatic compaction off. This counts once it is on again.');
  if (compactsAtShare) note('CLAUDE_AUTOCOMPACT_PCT_OVERRIDE in your settings may make it compact sooner.');
  note(`Claude Code compacts ${formatTokens(RESERVE_TOKENS)} tokens below autoCompactWindow.`);
}

function setCap(tool: string, tokens: number, { narrowest, note }: ControlContext): void {
  if (tool === 'Read')
    return narrowest.set(['env', 'CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS'], String(tokens));
  if (tool.startsWith('mcp__')) {
    note('The cap holds for the tools of every MCP server.');
    return narrowest.set(['env', 'MAX_MCP_OUTPUT_TOKENS'], String(tokens));
  }
  narrowest.set(['bashOutputMaxChars'], tokens * CHARS_PER_TOKEN);
}

function deny(rule: string, { narrowest }: ControlContext): void {
  narrowest.add(['permissions', 'deny'], rule);
}

function dropSkill(name: string, { narrowest, values }: ControlContext): void {
  const plugins = Object.keys(asObject(values.enabledPlugins)).map((id) => id.split('@')[0]);
  const plugin = plugins.find((other) => name.startsWith(`${other}:`));
  if (plugin)
    refuse(
      `Claude Code cannot turn off one skill of a plugin. Turn off all of "${preview(plugin)}" instead.`,
    );
  narrowest.set(['skillOverrides', name], 'off');
}

function dropServer(id: string, context: ControlContext): void {
  context.narrowest.add(['deniedMcpServers'], { serverName: id });
  // That list takes no name with a space, a dot or a colon. Such a server can lose only its tools, which have _ there.
  if (id.includes('_')) deny(`mcp__${id}`, context);
}
