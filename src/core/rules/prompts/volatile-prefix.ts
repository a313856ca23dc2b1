import { aboutTokens, preview } from '../../wording/quantities';
import { TOP_BRANCH, type Prompt, type Slot } from '../../prompts/pieces';
import {
  changingSlots,
  leastCachedTokens,
  PACE_WORDS,
  tokensAfter,
  tokensBefore,
} from '../../prompts/prefix';
import { moveFixes } from './edits';
import type { Draft, PromptRule, RuleInput } from './rule';

/** A guess: less than this after a value is its own label, or a closing line. */
const LEAST_STABLE_TOKENS = 100;
/** A guess, which bounds the time. Only the first few can be the one that ends the prefix. */
const MOST_SLOTS = 20;

export const volatilePrefix: PromptRule = {
  id: 'volatile-prefix',
  name: 'A changing value ends the cached prefix',
  check: (input) =>
    input.allPrompts.flatMap((prompt) => {
      const slots = changingSlots(prompt).filter(({ holds }) => holds !== 'unordered');
      // Once one value changes with every request, nothing after it can lose more.
      const lastAt = slots.findIndex(({ pace }) => pace === 'request');
      const candidates = slots.slice(0, lastAt < 0 ? MOST_SLOTS : lastAt + 1).slice(-MOST_SLOTS);
      const drafts = candidates.flatMap((slot) => judge(input, prompt, slot) ?? []);
      return drafts.find(({ severity }) => severity === 'warning') ?? drafts[0] ?? [];
    }),
};

function judge(input: RuleInput, prompt: Prompt, slot: Slot): Draft | undefined {
  const sizer = input.sizerFor(prompt);
  const tokens = tokensAfter(prompt, slot, sizer);
  const leastTokens = leastCachedTokens(sizer.model);
  const isStamp = slot.holds === 'clock' || slot.holds === 'id';
  // A conversation follows a system prompt, and may make it long enough to be cached.
  const leadsConversation = isStamp && slot.role === 'system' && slot.pace === 'request';
  const isCacheable = tokens + tokensBefore(prompt, slot, sizer) >= leastTokens;
  const losesText =
    (isCacheable || leadsConversation) &&
    tokens >= (isStamp && slot.pace === 'request' ? LEAST_STABLE_TOKENS : leastTokens);
  if (!losesText && !leadsConversation) return undefined;
  const value = preview(slot.document.slice(slot), 48);
  const changes = `${value} ${slot.isProven ? 'changes' : 'looks like a value that changes'} ${PACE_WORDS[slot.pace]}`;
  const floor = prompt.pieces.some(({ branch }) => branch !== TOP_BRANCH) ? 'at least' : 'the';
  const lost = losesText
    ? `${floor} ${aboutTokens(tokens)} of stable text after it`
    : 'the conversation after it';
  // Documents and a conversation have their place for other reasons than the cache.
  const isMovable = isStamp || slot.holds === 'question';
  const isFrequent = slot.pace === 'request';
  return {
    at: slot,
    severity: losesText && isFrequent && isCacheable ? 'warning' : 'info',
    title: `${value} ends the cached prefix`,
    message: `${changes}, so ${lost} ${isFrequent ? 'can never be read from cache' : 'are then paid for in full again'}.`,
    remedy: losesText
      ? 'Move it below the stable text, or best, send it in the newest user message.'
      : 'Send it in the newest user message instead.',
    tokens: losesText ? tokens : undefined,
    fixes: () =>
      losesText && isMovable ? moveFixes(input, prompt, 'Move it below the stable text', { at: slot }) : [],
  };
}
