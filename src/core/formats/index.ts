import { alsoAsList } from './as-list';
import { claudeCode } from './claude-code';
import { claudeStream } from './claude-stream';
import { codex } from './codex';
import { copilotChat } from './copilot/chat';
import { copilotCli } from './copilot/cli';
import { copilotReplay } from './copilot/replay';
import type { Format } from './format';
import { geminiCli } from './gemini-cli';
import { openCode } from './opencode';
import { pi } from './pi';
import { claudeTrace } from './requests/claude-trace';
import { har } from './requests/har';
import { liteLlm } from './requests/litellm';
import { requestLog } from './requests/request-log';
import { messageArrays } from './retold/message-arrays';
import { langfuse } from './spans/langfuse';
import { langSmith } from './spans/langsmith';
import { openTelemetry } from './spans/otel';
import { atif } from './trajectories/atif';
import { miniSweAgent } from './trajectories/mini-swe-agent';
import { openHands } from './trajectories/openhands';
import { sweAgent } from './trajectories/swe-agent';

/** Tried in this order, so a format that is a special case of another comes first. */
export const FORMATS: Format[] = [
  ...[claudeCode, claudeStream, codex, geminiCli, copilotChat, copilotCli, openCode, pi].map(alsoAsList),
  copilotReplay,
  atif,
  sweAgent,
  miniSweAgent,
  openHands,
  har,
  claudeTrace,
  liteLlm,
  requestLog,
  langfuse,
  langSmith,
  openTelemetry,
  messageArrays,
];

export function recogniseFormat(value: unknown): Format | undefined {
  return FORMATS.find((format) => format.recognises(value));
}
