export type AgentId =
  'claude-code' | 'codex' | 'gemini-cli' | 'copilot-cli' | 'copilot-chat' | 'opencode' | 'pi';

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
}
