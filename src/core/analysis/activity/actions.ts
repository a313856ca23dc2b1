import { NO_TOOL_FACT, type Effect, type Outcome, type ToolFact } from '../../model/tool-fact';
import type { ParsedLines } from '../../shell/parse';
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
  /** Of its result, in `Activity.own`. */
  position: number;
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

/** One pass over the blocks makes all the lists, since on a long run each pass has to fetch them from memory anew. */
export function activitiesOf({ threads, trace, parsedLines }: Analysis): Activity[] {
  const isSeen = new Uint8Array(trace.blocks.length);
  return threads.map((thread) => {
    const collector = new Collector(thread, parsedLines);
    for (const item of thread.carried) {
      if (!isSeen[item.block.id]) collector.add(item);
      isSeen[item.block.id] = 1;
    }
    return collector.activity;
  });
}

class Collector {
  readonly activity: Activity;
  private readonly unanswered = new Map<string, Carried>();
  private turn = 0;

  constructor(
    thread: ThreadFacts,
    private readonly parsedLines: ParsedLines,
  ) {
    this.activity = { thread, own: [], large: [], actions: [], fileReads: [] };
  }

  add(item: Carried): void {
    const { kind, layer, toolCallId, toolName } = item.block;
    const key = toolCallId || toolName || '';
    if (kind === 'prompt') this.turn++;
    else if (kind === 'toolCall' || (kind === 'plan' && layer === 'assistant'))
      this.unanswered.set(key, item);
    else if (kind === 'toolResult') this.answer(key, item);
    this.activity.own.push(item);
    if (item.tokens >= LEAST_LARGE_TOKENS) this.activity.large.push(item);
  }

  private answer(key: string, result: Carried): void {
    const request = this.unanswered.get(key);
    if (!request) return;
    this.unanswered.delete(key);
    const { own, actions, fileReads } = this.activity;
    const { tool = NO_TOOL_FACT } = request.block;
    const action: Action = {
      request,
      result,
      tool,
      effect: effectOf(tool, this.parsedLines),
      outcome: result.block.outcome ?? 'done',
      callIndex: firstCallOf(result),
      turn: this.turn,
      position: own.length,
    };
    actions.push(action);
    const read = fileReadOf(action);
    if (read) fileReads.push(read);
  }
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
