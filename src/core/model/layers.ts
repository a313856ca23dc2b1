/** In the order of a stack by layer, bottom first. */
export const LAYERS = [
  'unrecorded',
  'tools',
  'system',
  'memory',
  'summary',
  'user',
  'assistant',
  'thinking',
  'retrieved',
  'toolResults',
] as const;

export type Layer = (typeof LAYERS)[number];

/** Whole numbers. A layer with no tokens is left out. */
export type LayerTokens = Partial<Record<Layer, number>>;

/** `contents` is for the middle of a sentence. */
export const LAYER_WORDS: Record<Layer, { name: string; contents: string; holds: string }> = {
  unrecorded: {
    name: 'Unrecorded',
    contents: 'unrecorded text',
    holds:
      'Billed, but not in the file. Usually the system prompt and the tools, or history from before the file begins.',
  },
  tools: {
    name: 'Tools',
    contents: 'tool definitions',
    holds: "Tool definitions and the provider's preamble for them.",
  },
  system: {
    name: 'System',
    contents: 'system text',
    holds: 'The system prompt, and reminders that the agent injects.',
  },
  memory: {
    name: 'Memory',
    contents: 'instructions',
    holds: 'Instruction files, skills, notes and plans that were loaded.',
  },
  summary: {
    name: 'Summary',
    contents: 'summaries',
    holds: 'What a compaction left of the earlier history.',
  },
  user: { name: 'User', contents: 'user messages', holds: 'What the person wrote.' },
  assistant: { name: 'Assistant', contents: 'replies', holds: 'Replies and tool calls.' },
  thinking: {
    name: 'Thinking',
    contents: 'reasoning',
    holds: 'Reasoning that is sent again, whether or not you can read it.',
  },
  retrieved: {
    name: 'Retrieved',
    contents: 'file reads',
    holds: 'File reads, attachments, and search and web results.',
  },
  toolResults: { name: 'Tool results', contents: 'tool output', holds: 'All other tool output.' },
};

/** The layers that hold tokens, largest first. */
export function rankLayers(layers: LayerTokens): { layer: Layer; tokens: number }[] {
  return LAYERS.map((layer) => ({ layer, tokens: layers[layer] ?? 0 }))
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens);
}
