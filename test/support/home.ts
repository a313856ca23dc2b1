import { tmpdir } from 'node:os';
import { join } from 'node:path';

// The engine reads agents' settings from the home, and a test must not see those of whoever runs it.
process.env.HOME = process.env.USERPROFILE = join(tmpdir(), 'ctxprof-no-home');
for (const name of [
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'GEMINI_CLI_HOME',
  'COPILOT_HOME',
  'PI_CODING_AGENT_DIR',
  'XDG_CONFIG_HOME',
])
  delete process.env[name];
