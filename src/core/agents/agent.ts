import type { JsonObject } from '../basics/json';
import type { AgentLimits } from './limits';
import type { ToolWords } from './tool-words';

export type AgentId =
  | 'claude-code'
  | 'codex'
  | 'gemini-cli'
  | 'copilot-cli'
  | 'copilot-chat'
  | 'opencode'
  | 'pi'
  | 'cline'
  | 'cursor'
  | 'qwen-code';

/** Where an agent was started. Paths are absolute, with forward slashes. */
export interface AgentPlace {
  home: string;
  env: Record<string, string | undefined>;
  /** From the project's root down to the folder in which it started. Empty where that is unknown. */
  folders: string[];
}

/** All that we know of one coding agent. Each fact states its source and date. */
export interface Agent {
  id: AgentId;
  name: string;
  /** The trace formats that only this agent writes. */
  formatIds: string[];
  /** The files that may hold its settings. A later one overrules an earlier one. */
  settingsFiles(place: AgentPlace): string[];
  /** For an agent that reads a project's settings only once the user's own say that it may. */
  trustsProject?(userValues: JsonObject, place: AgentPlace): boolean;
  /** For an agent whose trace does not name its project: the file that does, from the trace's folder. */
  projectPathFile?: string;
  limits: AgentLimits;
  tools: ToolWords;
  /** Where the transcripts of its sub-agents lie: in this folder of a run, or beside the run under this prefix. */
  subAgentFiles?: { folder: string; prefix: string };
  /** In the first lines of a transcript, this shows that it is a sub-agent's. */
  subAgentMark?: RegExp;
  /** In the first lines of a transcript, its one group is the working folder, escaped as in JSON. */
  folderMark?: RegExp;
  /** Shows a record in which it names its run, which it does after the first reply. */
  titleMark?: RegExp;
}
