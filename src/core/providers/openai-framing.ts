import { traitsOf } from './models';

// What OpenAI adds around the text of a request. Fitted to billed requests; see docs/accuracy.md.

/** The numbers are tokens, except `namesInCall`. */
export interface OpenAiFraming {
  request: number;
  message: number;
  tools: number;
  /** Tools and output schemas go into the system message, and need one where there is none. */
  ownSystemMessage: number;
  /** For a call with its result, beyond their two messages. */
  toolCall: number;
  parallelCalls: number;
  forcedTool: number;
  outputSchema: number;
  /** How many times a call's framing spells the tool's name. */
  namesInCall: number;
  /** Requiring a call, with one tool to choose from, costs what naming that tool does. */
  forcesOnlyTool: boolean;
}

const CHAT_4: OpenAiFraming = {
  request: 3,
  message: 4,
  tools: 12,
  ownSystemMessage: 4,
  toolCall: 3,
  parallelCalls: 15,
  forcedTool: 7,
  outputSchema: 8,
  namesInCall: 2,
  forcesOnlyTool: false,
};
const RESPONSES_4: OpenAiFraming = {
  ...CHAT_4,
  tools: 10,
  ownSystemMessage: 0,
  toolCall: 7,
  outputSchema: 6,
  namesInCall: 1,
  forcesOnlyTool: true,
};
const CHAT_5: OpenAiFraming = {
  ...CHAT_4,
  request: 1,
  message: 5,
  tools: 96,
  ownSystemMessage: 2,
  toolCall: 7,
  forcedTool: 0,
};
const RESPONSES_5: OpenAiFraming = {
  ...CHAT_5,
  tools: 15,
  ownSystemMessage: 0,
  toolCall: 8,
  outputSchema: 6,
};

export function openAiFraming(model: string, isResponses: boolean): OpenAiFraming {
  if (traitsOf(model).gptVersion < 5) return isResponses ? RESPONSES_4 : CHAT_4;
  return isResponses ? RESPONSES_5 : CHAT_5;
}

/** The words that introduce an `additional_tools` item. */
export const ADDED_TOOLS_TOKENS = 94;

/** Encrypted reasoning is a fixed envelope, and then some characters for each token. */
export function encryptedTokens(content: string): number {
  return Math.max(0, content.length - 750) / 8;
}

/** An image costs by 512-pixel tiles, or by 32-pixel patches. */
export type OpenAiImageRule =
  | { baseTokens: number; tileTokens: number }
  | { patchTokens: number; mostPatches: number; mostOriginalPatches?: number; isOriginalByDefault?: boolean };

// OpenAI's guide to images and vision, as of 2027-01-02. The first match wins.
const IMAGE_RULES: [model: RegExp, rule: OpenAiImageRule][] = [
  [/^gpt-4o-mini/, { baseTokens: 2833, tileTokens: 5667 }],
  [/^gpt-4\.1-mini/, { patchTokens: 1.62, mostPatches: 1536 }],
  [/^gpt-4\.1-nano/, { patchTokens: 2.46, mostPatches: 1536 }],
  [/^o4-mini/, { patchTokens: 1.72, mostPatches: 1536 }],
  [/^o\d/, { baseTokens: 75, tileTokens: 150 }],
  [/^gpt-5-mini/, { patchTokens: 1.2, mostPatches: 1536 }],
  [/^gpt-5-nano/, { patchTokens: 1.5, mostPatches: 1536 }],
  [/^gpt-5(\.1)?(-|$)/, { baseTokens: 70, tileTokens: 140 }],
  [/^gpt-5\.[23]/, { patchTokens: 1.2, mostPatches: 2500 }],
  [/^gpt-5\.[45]/, { patchTokens: 1.2, mostPatches: 2500, mostOriginalPatches: 10_000 }],
  [
    /^gpt-[5-9]/,
    { patchTokens: 1.2, mostPatches: 2500, mostOriginalPatches: 30_000, isOriginalByDefault: true },
  ],
];

export function openAiImageRule(model: string): OpenAiImageRule {
  const { name } = traitsOf(model);
  return IMAGE_RULES.find(([pattern]) => pattern.test(name))?.[1] ?? { baseTokens: 85, tileTokens: 170 };
}
