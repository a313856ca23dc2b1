import { preview } from '../../wording/quantities';
import { changingSlots } from '../../prompts/prefix';
import type { Draft, PromptRule } from './rule';

export const unstableSerialization: PromptRule = {
  id: 'unstable-serialization',
  name: 'A list in the prompt has no fixed order',
  check: ({ allPrompts }) =>
    allPrompts.flatMap((prompt) =>
      changingSlots(prompt).flatMap(({ origin, role }): Draft | [] => {
        if (!origin || role !== 'system') return [];
        const code = origin.document.slice(origin);
        // Tools and a folder's entries are objects, which need a key to be sorted by.
        const canSort = prompt.name !== 'tools' && !origin.document.text.includes('scandir');
        return {
          at: origin,
          severity: 'warning',
          title: `${preview(code, 48)} has no fixed order`,
          message: `${preview(code, 48)} can list its items in another order in each process or on each machine. The cache then misses from here on, though nothing has changed.`,
          remedy: 'Sort the items.',
          fixes: canSort ? [{ title: 'Sort it', edits: [{ ...origin, text: `sorted(${code})` }] }] : [],
        };
      }),
    ),
};
