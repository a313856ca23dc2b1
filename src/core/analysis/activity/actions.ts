import type { Block } from '../../model/block';
import type { Analysis, Carried, ThreadFacts } from '../facts';
import { onlyReads } from '../../model/shell';

/** `wait` polls or waits for something else, and `run` may do anything. */
type Effect = 'read' | 'write' | 'plan' | 'wait' | 'run';

/** A tool call with its result. */
export interface Action {
  request: Carried;
  result: Carried;
  effect: Effect;
  /** The first call whose window holds the result. */
  callIndex: number;
  /** Counts the person's messages before it. */
  turn: number;
}

/** What a thread did itself. History that it took over from another thread belongs to that one. */
export interface Activity {
  thread: ThreadFacts;
  /** In the order of entering, each block once. */
  own: Carried[];
  /** Those of `own` that are large enough to be worth saving. */
  large: Carried[];
  actions: Action[];
}

const EFFECTS_BY_NAME: [RegExp, Effect][] = [
  [/stdin|wait|sleep|poll|monitor|^(?:bash|task)_?output$|^read_(?:bash|shell)|terminal_output/, 'wait'],
  [/todo|plan|^think$|^task(?:create|update|list|get)$/, 'plan'],
  [/edit|write|patch|replace|insert|^create(?:_?file)?$/, 'write'],
  [
    /^(?:read|view|get|list|ls$|grep|glob|find|fetch|search|query|lookup|retriev|web_?(?:fetch|search))|_search$/,
    'read',
  ],
];

const LEAST_LARGE_TOKENS = 200;

export function activitiesOf({ threads, trace }: Analysis): Activity[] {
  const isSeen = new Uint8Array(trace.blocks.length);
  const effects = new Map<string, Effect>();
  return threads.map((thread) => {
    const own: Carried[] = [];
    const large: Carried[] = [];
    for (const item of thread.carried) {
      if (isSeen[item.block.id]) continue;
      isSeen[item.block.id] = 1;
      own.push(item);
      if (item.tokens >= LEAST_LARGE_TOKENS) large.push(item);
    }
    return { thread, own, large, actions: pairActions(own, effects) };
  });
}

function pairActions(own: Carried[], effects: Map<string, Effect>): Action[] {
  const actions: Action[] = [];
  const unanswered = new Map<string, Carried>();
  let turn = 0;
  for (const item of own) {
    const { kind, layer, toolCallId, toolName } = item.block;
    const key = toolCallId || toolName || '';
    if (kind === 'prompt') turn++;
    else if (kind === 'toolCall' || (kind === 'plan' && layer === 'assistant')) unanswered.set(key, item);
    else if (kind === 'toolResult') {
      const request = unanswered.get(key);
      if (!request) continue;
      unanswered.delete(key);
      const effect = effectOf(request.block, item.block, effects);
      actions.push({ request, result: item, effect, callIndex: firstCallOf(item), turn });
    }
  }
  return actions;
}

function effectOf(
  { kind, toolName = '', command }: Block,
  result: Block,
  known: Map<string, Effect>,
): Effect {
  if (kind === 'plan') return 'plan';
  if (result.layer === 'retrieved') return 'read';
  let effect = known.get(toolName);
  if (!effect) {
    const name = toolName.toLowerCase().replace(/^.*(?:__|\.)/, '');
    effect = EFFECTS_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? 'run';
    known.set(toolName, effect);
  }
  if (effect !== 'run' || command === undefined) return effect;
  if (/\bsleep \d/.test(command)) return 'wait';
  return onlyReads(command) ? 'read' : 'run';
}

export function firstCallOf({ slots }: Carried): number {
  return slots[0]?.firstCall ?? 0;
}

export function finalCallOf({ slots }: Carried): number {
  return slots[slots.length - 1]?.lastCall ?? 0;
}

/** Equal for calls that ask the same. A shell call's description and time limit do not count. */
export function requestKeyOf({ request: { block } }: Action): string | number {
  return block.command ?? block.hash;
}

export function outputKeyOf({ block }: Carried): number {
  return block.outputHash ?? block.hash;
}

const SAYS_ERROR = /^error:/i;
const NO_FAULT =
  /user (?:doesn't|does not) want|user rejected|interrupted|Sibling tool call|requires approval|requested permissions/i;

/** An error of the agent's own making: not a refusal by the person, nor a call cancelled with another. */
export function hasFailed({ result: { block } }: Action): boolean {
  // Some message shapes have no flag for an error, so their tools say it in words.
  const isError = block.isError === true || (block.text !== undefined && SAYS_ERROR.test(block.text));
  return isError && !NO_FAULT.test(block.text?.slice(0, 200) ?? '');
}
