import type { Agent, AgentId } from './agent';

/** What its user types, or edits, to steer an agent's window. */
export interface Habits {
  /** Each completes a sentence that tells the user what to do. */
  compact: string;
  startAfresh: string;
  instructionFile: string;
}

const ofCommands = (compact: string, startAfresh: string, instructionFile = 'AGENTS.md'): Habits => ({
  compact: `type ${compact}`,
  startAfresh: `type ${startAfresh}`,
  instructionFile,
});

/** From each agent's own list of commands. */
const HABITS: Partial<Record<AgentId, Habits>> = {
  'claude-code': ofCommands('/compact', '/clear', 'CLAUDE.md'),
  codex: ofCommands('/compact', '/new'),
  'gemini-cli': ofCommands('/compress', '/clear', 'GEMINI.md'),
  'copilot-cli': ofCommands('/compact', '/clear'),
  opencode: ofCommands('/compact', '/new'),
  pi: ofCommands('/compact', '/new'),
  'qwen-code': ofCommands('/compress', '/clear', 'QWEN.md'),
};

const OF_ANY_AGENT: Habits = {
  compact: 'ask for a summary and go on from it in a new chat',
  startAfresh: 'start a new chat',
  instructionFile: 'AGENTS.md',
};

export function habitsOf({ id }: Agent): Habits {
  return HABITS[id] ?? OF_ANY_AGENT;
}
