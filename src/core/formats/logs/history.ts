import type { Block } from '../../model/block';
import type { Role } from '../../messages/rendering/renderer';
import type { SentBlock, SentItem } from './block-pool';

// A provider does not show its model all that was sent. These rules give what it does show.

export interface Message extends SentItem {
  role: Role;
}

export interface Shown {
  blocks: Block[];
  /** The newest thinking that the provider left out. */
  lastDropped: Block | undefined;
  /** The summary that stands for all before it. */
  summary: Block | undefined;
}

/** The person wrote, and no tool loop is under way. */
export function opensTurn({ role, blocks }: Message): boolean {
  return role === 'user' && !blocks.some(({ block }) => block.kind === 'toolResult');
}

export function shownHistory(messages: Message[], tools: SentBlock[], dropsThinking: boolean): Shown {
  const deferred = new Map(
    tools.filter((tool) => tool.isDeferred).map(({ block }) => [block.toolName, block]),
  );
  const turnStart = dropsThinking ? messages.findLastIndex(opensTurn) : -1;
  const lastUserMessage = messages.findLastIndex(({ role }) => role === 'user');
  const shown: Shown = { blocks: [], lastDropped: undefined, summary: undefined };
  messages.forEach((message, index) => {
    for (const { block, isDeferred, isTransient, startsHistory, loadsTools = [] } of message.blocks) {
      if (startsHistory) Object.assign(shown, { blocks: [], summary: block });
      if (block.kind === 'thinking' && index < turnStart) shown.lastDropped = block;
      else if (!isDeferred && !(isTransient && index < lastUserMessage)) shown.blocks.push(block);
      for (const name of loadsTools) {
        const definition = deferred.get(name);
        if (definition) shown.blocks.push(definition);
        deferred.delete(name);
      }
    }
  });
  return shown;
}
