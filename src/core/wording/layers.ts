import type { Layer } from '../model/layers';
import type { BillPart } from '../views/profile';

/** Completes "The most went to …". */
export const LAYER_PHRASES: Record<Layer, string> = {
  unrecorded: 'what the trace does not record, such as the system prompt, the tools or earlier history',
  tools: 'tool definitions',
  system: 'the system prompt and reminders',
  memory: 'instruction files and skills',
  summary: 'summaries of earlier history',
  user: "the user's messages",
  assistant: 'earlier replies and tool calls, sent again',
  thinking: 'earlier reasoning, sent again',
  retrieved: 'file reads and search results',
  toolResults: 'tool output',
};

/** To stand beside the names that do not explain themselves. */
export const PART_HINTS: Partial<Record<BillPart, string>> = {
  unrecorded: 'billed, but not in the trace',
  retrieved: 'file reads, searches',
};
