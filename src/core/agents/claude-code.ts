import { join } from 'pathe';
import type { Agent } from './agent';

// From runs of Claude Code 2.1.358 and the types of its SDK, as of 2027-01-04.

/** Claude Code compacts this far below the window's size (its model-config page, 2026-08-22). */
export const COMPACTION_RESERVE_TOKENS = 33_000;

export const claudeCode: Agent = {
  id: 'claude-code',
  name: 'Claude Code',
  formatIds: ['claude-code', 'claude-stream-json'],
  settingsFiles: ({ home, env, folders }) => [
    join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'settings.json'),
    ...folders.flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)),
    ),
  ],
  tools: {
    effects: {
      read: 'Read NotebookRead',
      search: 'Grep Glob LS',
      fetch: 'WebFetch WebSearch ReadMcpResourceTool',
      edit: 'Edit MultiEdit Write NotebookEdit',
      run: 'Bash PowerShell',
      delegate: 'Agent Task',
      skill: 'Skill',
      plan: 'TodoWrite TaskCreate TaskUpdate TaskList TaskGet EnterPlanMode ExitPlanMode',
      wait: 'BashOutput TaskOutput Monitor Sleep',
    },
    arguments: {
      file: 'file_path notebook_path',
      firstLine: 'offset',
      lineCount: 'limit',
      before: 'old_string',
      after: 'new_string new_source',
      content: 'content',
      edits: 'edits',
      command: 'command',
      steps: 'todos plan subject',
      name: 'skill subagent_type',
    },
    outcomes: {
      refused:
        /The user doesn't want to|User rejected|Claude requested permissions|Permission (?:to use|for this action).*denied|(?:This|Commands that) .*requires? (?:explicit )?approval|.* was blocked\. For security|PreToolUse:\S+ hook error/,
      cancelled:
        /Sibling tool call|Cancelled: parallel|(?:Exit code \d+\n)?\[Request interrupted|Interrupted by user/,
    },
    serverPrefix: /mcp__(.+?)(?:__|$)/,
    openStep: /"(?:pending|in_progress)"|\[(?:pending|in_progress)\]/,
  },
  subAgentFiles: { folder: 'subagents', prefix: 'agent-' },
  subAgentMark: /"isSidechain":\s*true/,
  titleMark: /"(?:aiTitle|customTitle)"/,
  folderMark: /"cwd":\s*"((?:[^"\\]|\\.)*)"/,
};
