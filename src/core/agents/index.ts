import type { Trace } from '../model/trace';
import type { Agent } from './agent';
import { claudeCode } from './claude-code';
import { cline } from './cline';
import { codex } from './codex';
import { copilotChat } from './copilot-chat';
import { copilotCli } from './copilot-cli';
import { cursor } from './cursor';
import { geminiCli } from './gemini-cli';
import { openCode } from './opencode';
import { pi } from './pi';
import { qwenCode } from './qwen-code';

export const AGENTS: Agent[] = [
  claudeCode,
  codex,
  geminiCli,
  copilotCli,
  copilotChat,
  openCode,
  pi,
  cline,
  cursor,
  qwenCode,
];

/** The agent that wrote a trace. Undefined for a format that any program may write, such as a request log. */
export function agentOf({ format }: Pick<Trace, 'format'>): Agent | undefined {
  return AGENTS.find(({ formatIds }) => formatIds.includes(format.id));
}
