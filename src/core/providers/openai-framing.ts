import { traitsOf } from './models';

// What OpenAI adds around the text of a request. Fitted to billed requests; see docs/accuracy.md.

/** 4.1 for GPT-4.1. The o-series is framed like GPT-5, and an unknown model like GPT-4o. */
export function gptVersion(model: string): number {
  const { name, provider } = traitsOf(model);
  if (provider !== 'openai' || name.startsWith('chatgpt')) return 4;
  return Number(/^gpt-(\d(?:\.\d)?)/.exec(name)?.[1] ?? 5);
}
