import { asString } from '../../basics/json';
import { frameworkShape } from '../../messages/frameworks/shape';
import { digest } from '../../tokens/digest';
import type { ModelCall } from './span';

const NO_CALLS = { toolCall: (): undefined => undefined };

/** Finds the earlier trace whose conversation a trace goes on with. Many programs start a trace for each turn. */
export class ContinuedTraces {
  /** By the digest of a request's messages, and by a response's id. */
  private readonly runs = new Map<number | string, string>();

  /** The run of a trace whose first call this is. Undefined where it starts one. */
  find({ request }: ModelCall): string | undefined {
    let run = this.runs.get(asString(request.previous_response_id));
    for (const { before, isReply } of stepsOf(request)) if (isReply) run = this.runs.get(before) ?? run;
    return run;
  }

  note({ request, reply }: ModelCall, run: string): void {
    const last = stepsOf(request).at(-1);
    if (last) this.runs.set(last.after, run);
    if (reply.id) this.runs.set(reply.id, run);
  }
}

/** The digest of the messages up to each one. The system prompt is left out, since it may hold the time. */
function stepsOf({ messages }: ModelCall['request']): { before: number; after: number; isReply: boolean }[] {
  let after = 0;
  return messages.flatMap((message) => {
    const role = frameworkShape.roleOf(message);
    if (role === 'system') return [];
    const before = after;
    after = digest([before, frameworkShape.messageDrafts(message, NO_CALLS).map(({ text }) => text)]);
    return { before, after, isReply: role === 'assistant' };
  });
}
