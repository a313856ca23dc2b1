import { NO_TOOL_FACT, type Effect, type Outcome, type ToolFact } from '../../model/tool-fact';
import { effectOf, printedFileOf } from '../../shell/reading';
import type { Analysis, Carried, ThreadFacts } from '../facts';

/** A tool call with its result. */
export interface Action {
  request: Carried;
  result: Carried;
  tool: ToolFact;
  /** The tool's own, unless its command only reads, searches or waits. */
  effect: Effect;
  outcome: Outcome;
  /** The first call whose window holds the result. */
  callIndex: number;
  /** Counts the person's messages before it. */
  turn: number;
}

/** The part of a file that a call read. */
export interface FileRead {
  action: Action;
  path: string;
  firstLine: number;
  lastLine: number;
}

/** What a thread did itself. History that it took over from another thread belongs to that one. */
export interface Activity {
  thread: ThreadFacts;
  /** In the order of entering, each block once. */
  own: Carried[];
  /** Those of `own` that are large enough to be worth saving. */
  large: Carried[];
  actions: Action[];
  /** Those of `actions` that showed one file. */
  fileReads: FileRead[];
}

/** A guess. No saving on a smaller block reaches what a finding needs. */
const LEAST_LARGE_TOKENS = 200;

export function activitiesOf({ threads, trace }: Analysis): Activity[] {
  const isSeen = new Uint8Array(trace.blocks.length);
  return threads.map((thread) => {
    const own: Carried[] = [];
    const large: Carried[] = [];
    for (const item of thread.carried) {
      if (isSeen[item.block.id]) continue;
      isSeen[item.block.id] = 1;
      own.push(item);
      if (item.tokens >= LEAST_LARGE_TOKENS) large.push(item);
    }
    const actions = pairActions(own);
    return { thread, own, large, actions, fileReads: actions.flatMap((action) => fileReadOf(action) ?? []) };
  });
}

function pairActions(own: Carried[]): Action[] {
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
      const { tool = NO_TOOL_FACT } = request.block;
      const { outcome = 'done' } = item.block;
      actions.push({
        request,
        result: item,
        tool,
        effect: effectOf(tool),
        outcome,
        callIndex: firstCallOf(item),
        turn,
      });
    }
  }
  return actions;
}

/** Undefined for a search, a failed read, and a command that prints more than one file. */
function fileReadOf(action: Action): FileRead | undefined {
  const { effect, outcome, tool } = action;
  if (effect !== 'read' || outcome !== 'done') return undefined;
  const { path, lines } = printedFileOf(tool) ?? { path: tool.paths[0], lines: tool.lines };
  if (path === undefined) return undefined;
  return { action, path, firstLine: lines?.first ?? 1, lastLine: lines?.last ?? Infinity };
}

export function firstCallOf({ slots }: Carried): number {
  return slots[0]?.firstCall ?? 0;
}

export function finalCallOf({ slots }: Carried): number {
  return slots[slots.length - 1]?.lastCall ?? 0;
}

/** Equal for calls that ask the same. A shell call's description and time limit do not count. */
export function requestKeyOf({ tool, request }: Action): string | number {
  return tool.command ?? request.block.hash;
}

export function outputKeyOf({ block }: Carried): number {
  return block.outputHash ?? block.hash;
}

/** An error of the agent's own making: not a refusal by the person, nor a call cancelled with another. */
export function hasFailed({ outcome }: Action): boolean {
  return outcome === 'failed' || outcome === 'noSuchTool';
}
