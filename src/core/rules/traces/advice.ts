import { agentOf } from '../../agents';
import { adviceOn, canSet } from '../../agents/advice';
import type { Agent } from '../../agents/agent';
import { habitsOf } from '../../agents/habits';
import type { Analysis, CallFacts } from '../../analysis/facts';
import type { Advice } from '../../model/advice';
import type { BreakCause, CacheBreak } from '../../model/cache';
import type { Finding } from '../../model/finding';
import type { Adjustment, Policy } from '../../model/policy';
import { ACTIONS_OF_CAUSES, ACTIONS_OF_RULES } from '../../wording/actions';

// A rule's own remedy is for somebody who writes the requests. The user of a coding agent has only its settings,
// its commands and its instruction file, and this puts each finding in those terms.

/** A finding, with the change of settings that would end it, where its rule knows one. */
export type Advisable = Finding & { adjustment?: Adjustment };

type AgentAdvice = Omit<Advice, 'isTradeOff'>;

/** Their saving takes something from the model that it may have needed, then or in another run. */
const TRADE_OFF_RULES = new Set([
  'oversized-result',
  'delegable-search',
  'unused-retrieval',
  'reread-after-compaction',
  'unused-setup',
]);
/** Only the program that makes the requests could act on these. */
const OF_REQUESTS = /^(?:cache-(?!break)|dropped-turns)/;
const UNAVOIDABLE_CAUSES: BreakCause[] = ['compaction', 'rewind', 'unknown'];

/** By rule: the line for the agent's instruction file. */
const INSTRUCTIONS: Record<string, string> = {
  'noisy-log':
    'Run builds and tests with their quiet flag, or send the output to a file and read only the failures.',
  'oversized-result': 'Search first, and read only the lines that matter. Send long output to a file.',
  'loose-json': 'Print JSON through jq -c, with only the fields that the task needs.',
  'stale-file-copy': 'After an edit, read only the lines that changed, and not the whole file again.',
  'duplicate-content':
    'Do not read or fetch again what this conversation already holds, unless it has changed.',
  'delegable-search':
    'Hand a search through many files to a sub-agent, and have it report only what it found.',
  'unused-retrieval': 'List or search first, and open only the files and pages that the task needs.',
};

const POLICIES_OF_RULES: Record<string, keyof Policy> = {
  'cache-off': 'cacheTtl',
  'unused-tools': 'dropTools',
  'cache-volatile-prefix': 'stablePrefix',
};
const POLICIES_OF_CAUSES: Partial<Record<BreakCause, keyof Policy>> = {
  expired: 'cacheTtl',
  'tools-changed': 'stablePrefix',
  'system-changed': 'stablePrefix',
  'settings-changed': 'stablePrefix',
};

/** Adds who can act on a finding, and words its remedy for them. */
export function withAdvice({ adjustment, ...finding }: Advisable, { trace, threads }: Analysis): Finding {
  const { rule, at } = finding;
  const agent = agentOf(trace);
  const call = rule === 'cache-break' && at ? threads[at.thread]?.calls[at.call] : undefined;
  const cacheBreak = call?.cacheBreak;
  const isUnavoidable = cacheBreak && UNAVOIDABLE_CAUSES.includes(cacheBreak.cause);
  const forAgent =
    agent && (cacheBreak ? onBreak(cacheBreak, call, finding, agent) : onRule(finding, adjustment, agent));
  const isOneRunsUse = rule === 'unused-tools' && agent !== undefined;
  return {
    ...finding,
    ...(forAgent ?? { lever: isUnavoidable ? 'none' : 'code' }),
    isTradeOff: TRADE_OFF_RULES.has(rule) || isOneRunsUse || cacheBreak?.cause === 'expired',
    action: cacheBreak ? ACTIONS_OF_CAUSES[cacheBreak.cause] : ACTIONS_OF_RULES[rule],
    replayedBy: cacheBreak ? POLICIES_OF_CAUSES[cacheBreak.cause] : POLICIES_OF_RULES[rule],
  };
}

function onRule({ rule, remedy }: Finding, adjustment: Adjustment | undefined, agent: Agent): AgentAdvice {
  if (OF_REQUESTS.test(rule)) return outOfReach(agent);
  const { apply } = adjustment ? adviceOn(adjustment, agent) : {};
  const { compact, startAfresh, instructionFile } = habitsOf(agent);
  const instruction = INSTRUCTIONS[rule];
  if (instruction) return { lever: 'habit', remedy: `Add to ${instructionFile}: “${instruction}”` };
  if (apply?.adjustment.restate)
    return {
      lever: 'setting',
      apply,
      remedy: 'If it still holds, say it again. A hook can do that for you after each compaction.',
    };
  switch (rule) {
    case 'unused-tools':
    case 'unused-setup':
    case 'too-many-tools':
    case 'overlapping-tools':
      return onSetUp(apply, agent);
    case 'compaction-near':
      return {
        lever: 'habit',
        remedy: `Have the open work written to a file, and at the end of this step ${compact}.`,
      };
    case 'reread-after-compaction':
    case 'summary-of-summary':
      return {
        lever: 'habit',
        remedy: `When a task is done, have its decisions written to a file and ${startAfresh}, so that no compaction comes in the middle of the next.`,
      };
    default:
      return { lever: 'habit', remedy };
  }
}

function onSetUp(apply: Advice['apply'], agent: Agent): AgentAdvice {
  if (apply)
    return {
      lever: 'setting',
      apply,
      remedy: 'If your other runs here do without it too, turn it off for this project.',
    };
  return canSet(agent, 'dropServers')
    ? {
        lever: 'setting',
        remedy:
          'One run says little. `ctxprof profile` shows the skills, sub-agents and servers that no run used, with the command that turns them off.',
      }
    : {
        lever: 'habit',
        remedy: `Take the skills and servers that you never use out of ${agent.name}'s set-up. \`ctxprof profile\` shows which they are.`,
      };
}

function onBreak(
  { cause, longerTtl }: CacheBreak,
  { call }: CallFacts,
  { remedy }: Finding,
  agent: Agent,
): AgentAdvice {
  const { compact, startAfresh } = habitsOf(agent);
  switch (cause) {
    case 'expired': {
      const habit = `Before a long pause, ${compact}. After one, ${startAfresh} if the next task is new.`;
      const lifetime = canSet(agent, 'cacheTtl')
        ? `What if shows whether the ${longerTtl} cache lifetime pays.`
        : `${agent.name} has no setting for the cache lifetime.`;
      return { lever: 'habit', remedy: longerTtl ? `${habit} ${lifetime}` : habit };
    }
    case 'model-changed':
      return {
        lever: 'habit',
        remedy: 'Each model has its own cache. Choose the model before the first message of a session.',
      };
    case 'settings-changed':
      return {
        lever: 'habit',
        remedy: 'Choose the effort, thinking and speed before the first message of a session, and keep them.',
      };
    case 'tools-changed':
      // The agent loads a deferred tool by itself, when the model asks for it.
      if (call.events.some(({ kind }) => kind === 'tool-loaded')) return outOfReach(agent);
      return {
        lever: 'habit',
        remedy: 'Connect servers and turn plugins on or off before a session, and not during it.',
      };
    case 'compaction':
    case 'rewind':
      return { lever: 'none', remedy };
    case 'unknown':
      return {
        lever: 'none',
        remedy: `${agent.name} does not record what differed, so there is nothing to change.`,
      };
    default:
      return outOfReach(agent);
  }
}

function outOfReach({ name }: Agent): AgentAdvice {
  return { lever: 'none', remedy: `${name} builds its requests this way, and has no setting for it.` };
}
