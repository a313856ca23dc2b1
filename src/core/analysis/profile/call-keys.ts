import type { Analysis } from '../facts';

/** Readers number the calls that have no id, as in `main-7` and `line-12`. */
const NUMBERED_ID = /^(?:main|line|step|thread-\d+|agent-.*)-\d+(?:#\d+)?$/;
/** A guess. Providers' ids have 24 random characters or more, and those of mocks and local models far fewer. */
const LEAST_UNIQUE_ID_CHARS = 20;

/** By thread and call: a text that the call shares with its copies in other files, and with no other call. */
export function callIdentitiesOf({ threads, trace }: Analysis): string[][] {
  // Trials of one task open with the same call, and each was paid for.
  const place = `${trace.file} ${trace.runs?.shown ?? 1}`;
  return threads.map(({ calls }) => {
    let anchor: string | undefined;
    return calls.map((facts) => {
      const { id, reply, timeMs, usage } = facts.call;
      // A gateway may give all its responses one id.
      if (!NUMBERED_ID.test(id)) return `${id} ${usage?.inputTokens}`;
      // A copy may be stamped with a new time, but it keeps the ids of its tool calls.
      anchor =
        reply.find(({ toolCallId = '' }) => toolCallId.length >= LEAST_UNIQUE_ID_CHARS)?.toolCallId ?? anchor;
      const sizes = [facts.inputTokens, facts.usage.outputTokens, ...reply.map(({ hash }) => hash)];
      return `${id} ${anchor ?? timeMs ?? place} ${sizes.join()}`;
    });
  });
}
