import { join } from 'pathe';
import { asObject } from '../basics/json';
import type { Agent, AgentPlace } from './agent';
import { asShare } from './limits';

// From docs/reference/configuration.md in @google/gemini-cli-core 0.61.0, as of 2027-01-04.

/** The default of `model.compressionThreshold`. In 0.72.0 it waits for a second message of the user before it compacts. */
const COMPACTS_AT_SHARE = 0.5;

export const geminiCli: Agent = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  formatIds: ['gemini-cli'],
  // Of a project's settings, only those of the start folder count.
  settingsFiles: (place) => [
    join(userFolderOf(place), 'settings.json'),
    ...place.folders.slice(-1).map((folder) => join(folder, '.gemini/settings.json')),
  ],
  projectPathFile: '../.project_root',
  limits: {
    pickSettings: ({ model }) => ({ compactsAtShare: asShare(asObject(model).compressionThreshold) }),
    compactsAtTokens: ({ settings }, windowTokens) =>
      windowTokens * (settings.compactsAtShare ?? COMPACTS_AT_SHARE),
  },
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
    questions: 'ask_user exit_plan_mode',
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
    footer: /Process Group PGID: \d+/,
    serverPrefix: /mcp_([^_]+)_/,
  },
  subAgentMark: /"kind":\s*"subagent"/,
};

/** Where it keeps the user's own files. */
export function userFolderOf({ home, env }: Pick<AgentPlace, 'home' | 'env'>): string {
  return join(env.GEMINI_CLI_HOME || home, '.gemini');
}
