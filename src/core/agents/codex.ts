import { join } from 'pathe';
import type { Agent } from './agent';

// From runs of Codex 0.177.4, as of 2027-01-04.

export const codex: Agent = {
  id: 'codex',
  name: 'Codex',
  formatIds: ['codex'],
  settingsFiles: ({ home, env, folders }) => [
    join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
    ...folders.map((folder) => join(folder, '.codex/config.toml')),
  ],
  tools: {
    effects: {
      read: 'view_image',
      fetch: 'web_search read_mcp_resource',
      edit: 'apply_patch',
      run: 'exec exec_command shell shell_command local_shell',
      delegate: 'spawn_agent',
      plan: 'update_plan',
      wait: 'wait wait_agent write_stdin',
    },
    arguments: {
      patch: 'input',
      command: 'cmd command',
      folder: 'workdir',
      steps: 'plan',
      name: 'agent_type',
    },
    outcomes: {
      refused: /[^]{0,200}(?:exec command|patch) rejected by user/,
      cancelled: /aborted(?: by user|$)/,
    },
    envelope: /(?:Command|Chunk ID|Exit code|Wall time): [^]{0,4000}?\nOutput:\n/,
  },
  subAgentMark: /"source":\s*\{\s*"subagent"/,
  titleMark: /"thread_name"/,
  folderMark: /<cwd>([^<"]+)<\/cwd>/,
};
