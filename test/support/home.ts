import { tmpdir } from 'node:os';
import { join } from 'node:path';

// The engine reads agents' settings from the home, and a test must not see those of whoever runs it.
process.env.HOME = process.env.USERPROFILE = join(tmpdir(), 'ctxprof-no-home');
const MOVED_HOME =
  /^(?:CLAUDE_CONFIG|CLINE|CODEX|COPILOT|CURSOR|GEMINI_CLI|PI|QWEN|XDG_CONFIG|XDG_DATA)_\w*(?:HOME|DIR)$/;
for (const name of Object.keys(process.env)) if (MOVED_HOME.test(name)) delete process.env[name];
