// What a tool call did, in the same terms whichever agent made it.

export type Effect =
  | 'read' // Shows a file.
  | 'search' // Lists files, or looks through them.
  | 'fetch' // Looks up anything else, such as a web page.
  | 'edit'
  | 'run' // Runs a shell command.
  | 'delegate' // Starts a sub-agent.
  | 'skill'
  | 'plan'
  | 'wait' // Polls, or waits for something that is running.
  | 'other';

export type Outcome =
  | 'done'
  | 'failed'
  | 'refused' // By the person, or by their permission rules.
  | 'cancelled' // Interrupted, or dropped with another call.
  | 'noSuchTool';

/** From 1, with both ends. `last` is null where the read goes on to the end of the file. */
export interface LineRange {
  first: number;
  last: number | null;
}

export interface FileEdit {
  path: string;
  isDeletion: boolean;
  /** The text that was replaced. Undefined where it is unknown, as when a whole file is written. */
  before: string | undefined;
  /** The text that was put in. Empty where it is too long to keep. */
  after: string;
}

/** One program that a command line starts. */
export interface ShellCommand {
  /** Without its folder. */
  program: string;
  args: string[];
  /** The program that starts it, as `sudo` or `uv run` does. */
  runBy: string | undefined;
  /** Where the line's own `cd` has led, or empty. It holds a `$` where that is unknown. */
  folder: string;
  /** The files of its redirections. */
  outputFiles: string[];
  inputFiles: string[];
  /** Its output is added to the end of its files. */
  isAppending: boolean;
  /** The text of a here-document. */
  input: string | undefined;
  /** It stands after `||`, or in a branch or a loop, so it may never have run. */
  isConditional: boolean;
}

export interface ToolFact {
  effect: Effect;
  /** The skill, or the type of sub-agent. */
  name: string | undefined;
  /** The MCP server that has the tool. A server's tool can have any effect. */
  server: string | undefined;
  /** It puts a question or a plan to the person, and its result is their answer. */
  asksPerson: boolean;
  /** The files that it reads or edits, or the place that it searches. A command's are in its words. */
  paths: readonly string[];
  lines: LineRange | undefined;
  edits: readonly FileEdit[] | undefined;
  command: string | undefined;
  /** Filled by `commandsOf`, when it is first asked. */
  commands: ShellCommand[] | undefined;
  /** What relative paths start from, or empty. */
  folder: string;
}

export const NO_TOOL_FACT: Readonly<ToolFact> = {
  effect: 'other',
  name: undefined,
  server: undefined,
  asksPerson: false,
  paths: [],
  lines: undefined,
  edits: undefined,
  command: undefined,
  commands: [],
  folder: '',
};

/** It brings something into the window, and changes nothing. */
export function onlyLooks(effect: Effect): boolean {
  return effect === 'read' || effect === 'search' || effect === 'fetch';
}
