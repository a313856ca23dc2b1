import type { Block, Source } from '../../../model/block';
import { CLAUDE_FRAMING } from '../../../providers/anthropic-framing';
import { eventAt, type RecordContent } from './conversation';
import type { Session } from './session';

/** Puts shorter texts in the place of earlier tool results. */
export function clearingOf(
  results: { toolCallId: string; text: string }[],
  source: Source,
  session: Session,
): RecordContent {
  const replacements = new Map(
    results.map(({ toolCallId, text }) => [toolCallId, standIn(toolCallId, text, source, session)]),
  );
  return {
    blocks: [],
    slot: 'trail',
    event: eventAt('microcompaction', source),
    replacements,
    loadsTools: undefined,
  };
}

/** Whether a result, as a logged request holds it, is surely shorter than it was: UTF-8 takes at most three bytes for one unit of a string. */
export function wasCleared(
  { toolCallId, text }: { toolCallId: string; text: string },
  session: Session,
): boolean {
  return text.length * 3 < (session.toolResult(toolCallId)?.bytes ?? 0);
}

function standIn(toolCallId: string, text: string, source: Source, session: Session): Block {
  const { label = 'tool result', toolName } = session.toolCall(toolCallId) ?? {};
  const details = { toolCallId, toolName, label: `Cleared: ${label}`, framing: CLAUDE_FRAMING.toolResult };
  const draft = { layer: 'toolResults', kind: 'toolResult', text, ...details } as const;
  return session.builder.addBlockWithText(draft, source);
}
