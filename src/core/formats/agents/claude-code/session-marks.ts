import { asString } from '../../../basics/json';
import type { SessionMarks } from '../../reader/sessions';

/** A resumed session can have a new id. Its first record then repeats or follows one of the old id, whose session it joins. */
export function transcriptSessions(): SessionMarks {
  const byId = new Map<unknown, string>();
  const byUuid = new Map<unknown, string>();
  // Most files have one id, so a record is indexed only once another id follows it.
  let current = { id: undefined as unknown, session: '', uuids: [] as unknown[] };
  return {
    sessionOf(record) {
      const { sessionId: id, uuid } = record;
      if (!uuid || !id) return '';
      if (id !== current.id) {
        for (const earlier of current.uuids) byUuid.set(earlier, current.session);
        const joined = byUuid.get(uuid) ?? byUuid.get(record.parentUuid ?? record.logicalParentUuid);
        current = { id, session: byId.get(id) ?? joined ?? asString(id), uuids: [] };
        byId.set(id, current.session);
      }
      current.uuids.push(uuid);
      return current.session;
    },
    isReply: ({ type }) => type === 'assistant',
  };
}
