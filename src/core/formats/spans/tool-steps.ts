import type { JsonObject } from '../../basics/json';
import type { Source } from '../../model/block';
import type { Noted } from './span-tree';
import type { ToolUse } from './span';

/** A tool's span, as the two messages that stand for it in a conversation. */
export interface ToolStep {
  call: JsonObject;
  result: JsonObject;
  source: Source;
}

export function toolStepOf({ id, source }: Noted, { name, input, output }: ToolUse): ToolStep {
  return {
    call: { role: 'assistant', tool_calls: [{ id, name, arguments: input }] },
    result: { role: 'tool', tool_call_id: id, content: output },
    source,
  };
}
