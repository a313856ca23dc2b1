import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// The engine reads agents' settings from the home and keeps its index there. A test must see neither those of
// whoever runs it, nor what another test file or an earlier run left behind.
const home = mkdtempSync(join(tmpdir(), 'ctxprof-home-'));
process.env.HOME = process.env.USERPROFILE = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));

const MOVED_HOME = /^(?:CLAUDE_CONFIG|CLINE|CODEX|COPILOT|CURSOR|GEMINI_CLI|PI|QWEN|XDG)_\w*(?:HOME|DIR)$/;
for (const name of Object.keys(process.env)) if (MOVED_HOME.test(name)) delete process.env[name];
