import { join } from 'pathe';
import type { Agent } from './agent';

// From docs/reference/configuration.md in @google/gemini-cli-core 0.61.0, as of 2027-01-04.

export const geminiCli: Agent = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  formatIds: ['gemini-cli'],
  settingsFiles: ({ home, env, folders }) =>
    [env.GEMINI_CLI_HOME || home, ...folders].map((folder) => join(folder, '.gemini/settings.json')),
  tools: {
    effects: {
      read: 'read_file read_many_files',
      search: 'glob list_directory search_file_content grep_search',
      fetch: 'web_fetch google_web_search',
      edit: 'replace write_file',
      run: 'run_shell_command',
      delegate: 'invoke_agent',
      skill: 'activate_skill',
      plan: 'write_todos tracker_create_task',
    },
    arguments: {
      file: 'absolute_path',
      firstLine: 'start_line',
      lastLine: 'end_line',
      steps: 'title',
      name: 'name agent_name',
    },
    outcomes: {
      refused: /.{0,12}\[Operation Cancelled\] Reason: User d/,
      cancelled: /.{0,12}\[Operation Cancelled\]/,
    },
    serverPrefix: /mcp_([^_]+)_/,
  },
  subAgentMark: /"kind":\s*"subagent"/,
};
