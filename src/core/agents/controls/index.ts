import type { AgentId } from '../agent';
import { claudeCodeControls } from './claude-code';
import { codexControls } from './codex';
import type { AgentControls } from './controls';
import { geminiCliControls } from './gemini-cli';
import { openCodeControls } from './opencode';

/** The agents whose settings we write. */
export const CONTROLS: Partial<Record<AgentId, AgentControls>> = {
  'claude-code': claudeCodeControls,
  codex: codexControls,
  'gemini-cli': geminiCliControls,
  opencode: openCodeControls,
};
