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

export const LAYER_WORDS: Record<Layer, { name: string; holds: string }> = {
  unrecorded: {
    name: 'Unrecorded',
    holds:
      'Billed, but not in the file. Usually the system prompt and the tools, or history from before the file begins.',
  },
  tools: { name: 'Tools', holds: "Tool definitions and the provider's preamble for them." },
  system: { name: 'System', holds: 'The system prompt, and reminders that the agent injects.' },
  memory: { name: 'Memory', holds: 'Instruction files, skills, notes and plans that were loaded.' },
  summary: { name: 'Summary', holds: 'What a compaction left of the earlier history.' },
  user: { name: 'User', holds: 'What the person wrote.' },
  assistant: { name: 'Assistant', holds: 'Replies and tool calls.' },
  thinking: { name: 'Thinking', holds: 'Reasoning that is sent again, whether or not you can read it.' },
  retrieved: { name: 'Retrieved', holds: 'File reads, attachments, and search and web results.' },
  toolResults: { name: 'Tool results', holds: 'All other tool output.' },
};

/** The layers that hold tokens, largest first. */
export function rankLayers(layers: LayerTokens): { layer: Layer; tokens: number }[] {
  return LAYERS.map((layer) => ({ layer, tokens: layers[layer] ?? 0 }))
    .filter(({ tokens }) => tokens > 0)
    .sort((a, b) => b.tokens - a.tokens);
}
