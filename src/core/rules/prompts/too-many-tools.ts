import { TOO_MANY_TOOLS } from '../../analysis/activity/tool-overlap';
import { aboutTokens } from '../../wording/quantities';
import { isWritten, placeOf } from '../../prompts/json/tool-places';
import type { Draft, PromptRule } from './rule';

/** A guess at where the note becomes a warning: twice the most that Anthropic names. */
const FAR_TOO_MANY_TOOLS = 2 * TOO_MANY_TOOLS;

export const tooManyTools: PromptRule = {
  id: 'too-many-tools',
  name: 'The model is offered too many tools',
  check: ({ toolSets }) =>
    toolSets.flatMap(({ sent, sizer }): Draft | [] => {
      const [first] = sent;
      if (!first || sent.length <= TOO_MANY_TOOLS) return [];
      const tokens = sizer.tools(sent);
      // Most clients defer a server's tools, so its own list does not show that all are sent.
      const isCertain = !(first.isMcp && isWritten(first));
      return {
        at: placeOf(first),
        severity: isCertain && sent.length > FAR_TOO_MANY_TOOLS ? 'warning' : 'info',
        title: `${sent.length} tools take ${aboutTokens(tokens)}`,
        message: `These ${sent.length} tools take ${aboutTokens(tokens)} in every call that does not defer them. Anthropic says that a model chooses less well beyond 30 to 50.`,
        remedy: 'Offer only those that a task needs, or defer the rest behind a tool search.',
        tokens,
      };
    }),
};
