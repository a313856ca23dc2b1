import type { Agent } from './agent';
import { UNKNOWN_LIMITS } from './limits';

// From @qwen-code/qwen-code 0.35.1, as of 2027-01-04. Its tools have the names of Gemini CLI's or Claude Code's.

export const qwenCode: Agent = {
  id: 'qwen-code',
  name: 'Qwen Code',
  formatIds: ['qwen-code'],
  settingsFiles: () => [],
  // Each reply states its window.
  limits: UNKNOWN_LIMITS,
  tools: { effects: {}, arguments: {} },
  titleMark: /"custom_title"/,
};
