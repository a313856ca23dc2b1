import type { Advice, Lever } from '../model/advice';
import { keysOf, type Adjustment, type AdjustmentKey } from '../model/policy';
import { UNUSED_TOOLS } from '../views/replay';
import { AIMS } from '../wording/adjustments';
import { formatTokens, preview } from '../wording/quantities';
import { codeWords } from '../wording/requests';
import type { Agent } from './agent';
import { CONTROLS } from './controls';
import { habitsOf } from './habits';

/** The model sees less, or is another one. */
const TRADE_OFFS: AdjustmentKey[] = ['compact', 'clear', 'caps', 'filterTools', 'subAgent', 'model'];
/** A change of several parts is as far out of reach as its farthest. */
const FARTHEST_FIRST: Lever[] = ['none', 'habit', 'setting'];

export function canSet(agent: Agent, key: AdjustmentKey): boolean {
  return CONTROLS[agent.id]?.set[key] !== undefined;
}

/** How to make a change in an agent. With no agent, the run is that of the user's own program. */
export function adviceOn(adjustment: Adjustment, agent: Agent | undefined): Advice {
  const keys = keysOf(adjustment);
  const trade = {
    isTradeOff: keys.some((key) => TRADE_OFFS.includes(key)),
    ...(keys.includes('model') && { changesModel: true as const }),
  };
  if (!agent) return { lever: 'code', ...trade, remedy: codeWords(adjustment) };
  const parts = keys.map((key) => ({ key, ...partOf({ [key]: adjustment[key] }, key, agent) }));
  const settings = parts.flatMap(({ key, lever }) => (lever === 'setting' ? [[key, adjustment[key]]] : []));
  return {
    lever: FARTHEST_FIRST.find((lever) => parts.some((part) => part.lever === lever)) ?? 'none',
    ...trade,
    remedy:
      settings.length === parts.length
        ? `It takes effect when ${agent.name} restarts.`
        : parts.map(({ remedy }) => remedy).join(' '),
    apply: settings.length > 0 ? { agent: agent.id, adjustment: Object.fromEntries(settings) } : undefined,
  };
}

function partOf(part: Adjustment, key: AdjustmentKey, agent: Agent): Pick<Advice, 'lever' | 'remedy'> {
  if (canSet(agent, key) && part.dropTools?.includes(UNUSED_TOOLS))
    return { lever: 'habit', remedy: 'Turn off, by name, the tools that your other runs do without too.' };
  const controls = CONTROLS[agent.id];
  const lack = controls
    ? `${agent.name} has no setting to ${AIMS[key]}.`
    : `No setting of ${agent.name} can be written from here to ${AIMS[key]}.`;
  const objection = canSet(agent, key) ? controls?.objectionTo?.(part) : lack;
  if (!objection) return { lever: 'setting', remedy: `${agent.name} has a setting to ${AIMS[key]}.` };
  const habit = habitFor(part, agent);
  return habit ? { lever: 'habit', remedy: `${objection} ${habit}` } : { lever: 'none', remedy: objection };
}

function habitFor(part: Adjustment, agent: Agent): string | undefined {
  const { compact, startAfresh, instructionFile } = habitsOf(agent);
  if (part.compact)
    return `When the window passes ${formatTokens(part.compact.triggerTokens)} tokens, ${compact}, or between tasks ${startAfresh}.`;
  if (part.filterTools ?? part.caps)
    return `Add to ${instructionFile}: “Write long output to a file, and read only the lines that matter.”`;
  if (part.subAgent) return 'Ask for such work to be done by a sub-agent, or in a session of its own.';
  if (part.model) return `Choose ${preview(part.model)} when you start a session.`;
  if (part.dropSkills ?? part.dropAgents ?? part.dropServers ?? part.dropPlugins)
    return 'Take them out of its set-up by hand.';
  return undefined;
}
