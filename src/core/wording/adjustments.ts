import { shellQuoted } from '../basics/plain-text';
import { keysOf, type Adjustment, type AdjustmentKey, type AgentAdjustment } from '../model/policy';
import { formatTokens, plural, preview } from './quantities';

const MOST_NAMES = 3;

/** Each completes "It has no setting to …". */
export const AIMS: Record<AdjustmentKey, string> = {
  clear: 'clear old tool results at a size that you choose',
  compact: 'move the point at which it compacts',
  caps: 'cap tool output',
  filterTools: 'filter logs',
  dropTools: 'turn off a tool',
  deferTools: 'defer the tools that you name',
  subAgent: 'hand calls to a sub-agent',
  cacheTtl: 'choose the cache lifetime',
  stablePrefix: 'keep its tools and system prompt the same',
  model: 'choose the model',
  dropSkills: 'turn off a skill',
  dropAgents: 'turn off a sub-agent',
  dropServers: 'turn off an MCP server',
  dropPlugins: 'turn off a plugin',
  restate: 'add text after a compaction',
};

export function adjustmentTitle(adjustment: Adjustment): string {
  const title = keysOf(adjustment)
    .map((key) => phraseOf(adjustment, key))
    .join(', ');
  return title.charAt(0).toUpperCase() + title.slice(1);
}

function phraseOf(adjustment: Adjustment, key: AdjustmentKey): string {
  const { compact, clear, cacheTtl, caps = [], model = '' } = adjustment;
  const phrases: Partial<Record<AdjustmentKey, string>> = {
    compact: compact && `compact above ${formatTokens(compact.triggerTokens)} tokens`,
    clear: clear && `clear old tool results above ${formatTokens(clear.triggerTokens)} tokens`,
    cacheTtl: `use the ${cacheTtl} cache lifetime`,
    caps: caps.map(({ tool, tokens }) => `cap ${preview(tool)} at ${formatTokens(tokens)} tokens`).join(', '),
    model: `use ${preview(model)}`,
    stablePrefix: 'keep the tools and the system prompt the same',
    dropTools: turnOff('tool', adjustment.dropTools),
    dropSkills: turnOff('skill', adjustment.dropSkills),
    dropAgents: turnOff('sub-agent', adjustment.dropAgents),
    dropServers: turnOff('MCP server', adjustment.dropServers),
    dropPlugins: turnOff('plugin', adjustment.dropPlugins),
    restate: 'say your rules again after each compaction',
  };
  return phrases[key] ?? AIMS[key];
}

function turnOff(noun: string, names: string[] = []): string {
  if (names.length > MOST_NAMES) return `turn off ${plural(names.length, noun)}`;
  return `turn off the ${noun}${names.length > 1 ? 's' : ''} ${names.map((name) => preview(name)).join(', ')}`;
}

/** The options of `ctxprof simulate` and `ctxprof apply`, for what the product itself offers. */
export function optionsOf(adjustment: Adjustment): string {
  const { compact, clear, caps, cacheTtl, model, stablePrefix, restate } = adjustment;
  const options: Record<string, string | number | string[] | boolean | undefined> = {
    compact: compact?.triggerTokens,
    trigger: clear?.triggerTokens,
    'clear-at-least': clear?.clearAtLeastTokens,
    cap: caps?.map(({ tool, tokens }) => `${tool}=${tokens}`),
    'cache-ttl': cacheTtl,
    model,
    'stable-prefix': stablePrefix,
    'drop-tools': adjustment.dropTools,
    'drop-skills': adjustment.dropSkills,
    'drop-agents': adjustment.dropAgents,
    'drop-servers': adjustment.dropServers,
    'drop-plugins': adjustment.dropPlugins,
    restate,
  };
  return Object.entries(options)
    .flatMap(([name, value]) =>
      value ? `--${name}${value === true ? '' : ` ${shellWord(String(value))}`}` : [],
    )
    .join(' ');
}

export function commandOf({ agent, adjustment }: AgentAdjustment): string {
  return `ctxprof apply --client ${agent} ${optionsOf(adjustment)}`;
}

/** Names come from a trace, and the command is there to be pasted. */
function shellWord(text: string): string {
  return /^[\w.,:=@/-]+$/.test(text) ? text : shellQuoted(text);
}
