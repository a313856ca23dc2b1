import { asString } from '../../../basics/json';
import type { SessionMarks } from '../../reader/sessions';

/** A resumed session can have a new id. Its first record then repeats or follows one of the old id, whose session it joins. */
export function transcriptSessions(): SessionMarks {
  const byId = new Map<unknown, string>();
  const byUuid = new Map<unknown, string>();
  return {
    sessionOf({ sessionId, uuid, parentUuid, logicalParentUuid }) {
      if (!uuid || !sessionId) return '';
      let session = byId.get(sessionId);
      if (session === undefined) {
        session = byUuid.get(uuid) ?? byUuid.get(parentUuid ?? logicalParentUuid) ?? asString(sessionId);
        byId.set(sessionId, session);
      }
      byUuid.set(uuid, session);
      return session;
    },
    isReply: ({ type }) => type === 'assistant',
  };
}
