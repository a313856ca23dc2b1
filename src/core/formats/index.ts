import { alsoAsList } from './reader/as-list';
import { namingForeignLines } from './reader/foreign-lines';
import { claudeCode } from './agents/claude-code';
import { claudeStream } from './agents/claude-stream';
import { clineSession } from './agents/cline/session';
import { clineTask } from './agents/cline/task';
import { codex } from './agents/codex';
import { copilotChat } from './agents/copilot/chat';
import { copilotCli } from './agents/copilot/cli';
import { copilotDebugLog } from './agents/copilot/debug-log';
import { cursor } from './agents/cursor';
import { copilotReplay } from './agents/copilot/replay';
import type { Format } from './reader/format';
import { geminiCli } from './agents/gemini-cli';
import { openCode } from './agents/opencode';
import { pi } from './agents/pi';
import { qwenCode } from './agents/qwen-code';
import { har } from './logs/har';
import { liteLlm } from './logs/litellm';
import { claudeTrace, proxyLog } from './logs/proxy-log';
import { requestLog } from './logs/request-log';
import { messageArrays } from './logs/message-arrays';
import { aiSdkDevTools } from './spans/ai-sdk-devtools';
import { langfuse } from './spans/langfuse';
import { langSmith } from './spans/langsmith';
import { openAiAgents } from './spans/openai-agents';
import { openTelemetry } from './spans/otel';
import { atif } from './trajectories/atif';
import { googleAdk } from './trajectories/google-adk';
import { miniSweAgent } from './trajectories/mini-swe-agent';
import { openHands } from './trajectories/openhands';
import { sweAgent } from './trajectories/swe-agent';

const AGENTS = [
  qwenCode,
  claudeCode,
  claudeStream,
  codex,
  geminiCli,
  copilotChat,
  copilotCli,
  copilotDebugLog,
  openCode,
  pi,
  clineSession,
  clineTask,
  cursor,
];

const OTHERS = [
  ...[copilotReplay, atif, sweAgent].map(alsoAsList),
  miniSweAgent,
  ...[openHands, har].map(alsoAsList),
  googleAdk,
  claudeTrace,
  proxyLog,
  liteLlm,
  requestLog,
  aiSdkDevTools,
  openAiAgents,
  langfuse,
  langSmith,
  openTelemetry,
  messageArrays,
];

/** Tried in this order, so a format that is a special case of another comes first. */
export const FORMATS: Format[] = [
  ...AGENTS.map((format) => alsoAsList(namingForeignLines(format, [...AGENTS, requestLog]))),
  ...OTHERS.map((format) => namingForeignLines(format, AGENTS)),
];

export function recogniseFormat(value: unknown): Format | undefined {
  return FORMATS.find((format) => format.recognises(value));
}
