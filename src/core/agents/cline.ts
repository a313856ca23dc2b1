import type { Agent } from './agent';
import { UNKNOWN_LIMITS } from './limits';

// From Cline 3.89, @cline/core 0.2.3 and Roo Code 3.54, as of 2027-01-04. Kilo Code descends from Roo Code.

/** Each keeps its tasks in the editor's storage for this extension. */
export const CLINE_FAMILY = [
  { name: 'Cline', extensionId: 'saoudrizwan.claude-dev' },
  { name: 'Roo Code', extensionId: 'rooveterinaryinc.roo-cline' },
  { name: 'Kilo Code', extensionId: 'kilocode.kilo-code' },
];

/** Through these providers, Cline 3 leaves the cache out of a request's input. */
export const CACHE_BESIDE_PROVIDERS = new Set(
  'anthropic bedrock vertex openrouter cline deepseek gemini groq openai-native'.split(' '),
);

export const cline: Agent = {
  id: 'cline',
  name: 'Cline',
  formatIds: ['cline', 'cline-session'],
  // Its settings are in the editor's own storage.
  settingsFiles: () => [],
  limits: UNKNOWN_LIMITS,
  // The list is whole, since a call that is written as XML is told by its name.
  tools: {
    effects: {
      read: 'read_file read_files',
      search: 'search_files list_files list_code_definition_names codebase_search search_codebase',
      fetch: 'web_fetch fetch_web_content',
      edit: 'write_to_file replace_in_file apply_diff insert_content search_and_replace',
      run: 'execute_command run_commands',
      delegate: 'new_task use_subagents spawn_agent',
      plan: 'update_todo_list',
      other:
        'attempt_completion ask_followup_question plan_mode_respond use_mcp_tool access_mcp_resource browser_action switch_mode',
    },
    arguments: {},
    outcomes: {
      refused: /(?:\[.{0,300}\] Result:\s*)?(?:The user denied this operation|\{"status":"denied")/,
      failed: /(?:\[.{0,300}\] Result:\s*)?The tool execution failed/,
    },
  },
  folderMark: /# Current Work(?:ing|space) Directory \(((?:[^"\\]|\\.)*?)\) Files/,
};
