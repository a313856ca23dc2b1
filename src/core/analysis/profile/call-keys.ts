import type { Analysis, CallFacts } from '../facts';

/** Readers number the calls that have no id, as in `main-7` and `line-12`. */
const NUMBERED_ID = /^(?:main|line|step|thread-\d+|agent-.*)-\d+(?:#\d+)?$/;
/** A guess. Providers' ids have 24 random characters or more, and those of mocks and local models far fewer. */
const LEAST_UNIQUE_ID_CHARS = 20;

/** For each call, a text that it shares with its copies in other files, and with no other call. */
export function callIdentitiesOf({ threads, trace }: Analysis): Map<CallFacts, string> {
  const identities = new Map<CallFacts, string>();
  for (const { calls } of threads) {
    let anchor: string | undefined;
    for (const facts of calls) {
      const { id, reply, timeMs, usage } = facts.call;
      // A gateway may give all its responses one id.
      if (!NUMBERED_ID.test(id)) identities.set(facts, `${id} ${usage?.inputTokens}`);
      else {
        // A copy may be stamped with a new time, but it keeps the ids of its tool calls.
        anchor =
          reply.find(({ toolCallId = '' }) => toolCallId.length >= LEAST_UNIQUE_ID_CHARS)?.toolCallId ??
          anchor;
        const sizes = [facts.inputTokens, facts.usage.outputTokens, ...reply.map(({ hash }) => hash)];
        identities.set(facts, `${id} ${anchor ?? timeMs ?? trace.file} ${sizes.join()}`);
      }
    }
  }
  return identities;
}
