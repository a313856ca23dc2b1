import type { Agent } from './agent';

export const copilotChat: Agent = {
  id: 'copilot-chat',
  name: 'Copilot Chat',
  formatIds: ['copilot-chat', 'copilot-chat-replay', 'copilot-debug-log'],
  // Its settings are the editor's own.
  settingsFiles: () => [],
  // GitHub's service sets each model's window, and where it compacts has not been checked.
  limits: { pickSettings: () => ({}), windowTokens: () => null, compactsAtTokens: () => null },
  tools: {
    effects: {
      search: 'list_dir file_search semantic_search list_code_usages',
      fetch: 'fetch_webpage github_repo',
      edit: 'create_file replace_string_in_file multi_replace_string_in_file insert_edit_into_file',
      run: 'run_in_terminal',
      delegate: 'runSubagent',
      plan: 'manage_todo_list',
      wait: 'get_terminal_output',
    },
    arguments: {
      file: 'filePath',
      firstLine: 'startLine',
      lastLine: 'endLine',
      before: 'oldString',
      after: 'newString',
      edits: 'replacements',
      steps: 'todoList',
      name: 'agentName',
    },
    outcomes: { refused: /The user chose to skip the tool call/ },
    openStep: /"(?:not-started|in-progress)"/,
  },
};
