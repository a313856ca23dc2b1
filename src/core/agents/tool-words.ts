import type { Effect, Outcome } from '../model/tool-fact';

/** What an argument of a tool call means. */
export type ArgumentRole =
  | 'file'
  | 'place' // A file for a tool that reads or edits, and otherwise a folder.
  | 'firstLine'
  | 'lastLine'
  | 'lineCount'
  | 'lineRange'
  | 'before'
  | 'after'
  | 'content' // The whole of a file that is written.
  | 'edits' // A list, each with its own `before` and `after`.
  | 'patch' // Or any other free text, such as a script.
  | 'command'
  | 'folder'
  | 'steps' // Of a plan.
  | 'name'; // Of a skill, or of a type of sub-agent.

/**
 * How one agent names its tools and their arguments, and how it words their results, as its transcripts show.
 * All agents' words are looked up together, so each lists only what no agent before it in `AGENTS` has.
 */
export interface ToolWords {
  /** Names, with spaces between them. */
  effects: Partial<Record<Effect, string>>;
  /** Tools that both view and edit. Their `command` says which. */
  editors?: string;
  /** Tools that put a question or a plan to the person. */
  questions?: string;
  arguments: Partial<Record<ArgumentRole, string>>;
  /** Each matches from the first character of a result. */
  outcomes?: Partial<Record<Outcome, RegExp>>;
  /** Details of the run that stand ahead of a tool's output, so that no two results are equal. */
  envelope?: RegExp;
  /** Such details that stand after it. */
  footer?: RegExp;
  /** What stands ahead of the name of an MCP server's tool. Its group is the server. */
  serverPrefix?: RegExp;
  /** A step of a plan that is not done yet. */
  openStep?: RegExp;
}

/** The tools that Anthropic defines, which OpenHands and SWE-agent took over, and the usual names in frameworks. */
export const COMMON_TOOL_WORDS: ToolWords = {
  effects: { run: 'execute_bash terminal', plan: 'think task_tracker', edit: 'edit_file' },
  editors: 'str_replace_editor str_replace_based_edit_tool file_editor',
  arguments: {
    place: 'path',
    lineRange: 'view_range',
    before: 'old_str',
    after: 'new_str',
    content: 'file_text',
  },
  outcomes: { failed: /[Ee]rror:|ERROR:/ },
  openStep: /\[ \]/,
};
