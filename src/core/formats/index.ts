import { claudeCode } from './claude-code';
import { codex } from './codex';
import type { Format } from './format';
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
  claudeCode,
  codex,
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
