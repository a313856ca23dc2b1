import type { BreakCause } from '../model/cache';

// A finding's title names what happened. As a change, it goes by what to do.

export const ACTIONS_OF_RULES: Record<string, string> = {
  'noisy-log': 'Have logs filtered before the model sees them',
  'oversized-result': 'Have large files and output read in parts',
  'loose-json': 'Have JSON sent without indentation',
  'stale-file-copy': 'Have only the changed lines of a file read again',
  'duplicate-content': 'Have nothing read twice',
  'delegable-search': 'Hand long searches to a sub-agent',
  'unused-retrieval': 'Have fewer files and pages opened',
  'reread-after-compaction': 'Start afresh between tasks, before it compacts',
  'repeated-call': 'Stop the agent when it repeats a call',
  'unused-tools': 'Turn off the tools that are never called',
  'unused-setup': 'Turn off the skills and sub-agents that are never used',
};

export const ACTIONS_OF_CAUSES: Partial<Record<BreakCause, string>> = {
  expired: 'Compact before a long pause, or start afresh after it',
  'model-changed': 'Keep one model for a whole session',
  'settings-changed': 'Keep the effort and thinking as they are during a session',
  'tools-changed': 'Keep the same servers and tools during a session',
  'system-changed': 'Keep the system prompt the same',
  'history-edited': 'Only append to the history',
};
