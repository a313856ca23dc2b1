import { groupBy } from '../../core/basics/group';
import { InputError } from '../../core/basics/input-error';
import { asObject, decoded, type JsonObject } from '../../core/basics/json';
import { largestOf } from '../../core/basics/sums';
import { readDatabase, type Database, type TableRow } from './sqlite/database';
import { MOST_HELD_BYTES } from './unpack';

// OpenCode 1.19.5 keeps all sessions in one database. Only `session`, `message` and `part` are read: other tables hold credentials.

const TABLES = ['session', 'message', 'part'];
const SESSION_PATH = /^(.+)#(ses_\w+)$/s;

/** A session that is no sub-agent's. */
export interface StoredSession {
  /** `<database>#<session id>`, which opens like a file. */
  file: string;
  folder: string;
  /** Of its sub-agents too. */
  modifiedMs: number;
}

/** Undefined for a path that names no session. */
export function databaseOf(path: string): string | undefined {
  return SESSION_PATH.exec(path)?.[1];
}

export function sessionsIn(file: string): StoredSession[] {
  return familiesOf(readDatabase(file, (database) => database.rows('session'))).map((family) => ({
    file: `${file}#${family[0]?.id}`,
    folder: String(family[0]?.directory),
    modifiedMs: largestOf(family.map((session) => Number(session.time_updated))),
  }));
}

/** As JSON Lines: a header for each session, then its messages as OpenCode's server lists them. A database gives all, the newest first. */
export function sessionLines(path: string, { withSubAgents } = { withSubAgents: true }): Buffer {
  const [, file = path, id] = SESSION_PATH.exec(path) ?? [];
  return readDatabase(file, (database) => {
    if (!TABLES.every((name) => database.hasTable(name)))
      throw new InputError(`${file}: this is a SQLite database, but not OpenCode's.`);
    const families = familiesOf(database.rows('session'), id);
    if (families.length === 0) throw new InputError(`${file}: it holds no session${id ? ` ${id}` : ''}.`);
    let bytes = 0;
    const texts = families
      .flatMap((family) => (withSubAgents ? family : family.slice(0, 1)))
      .map((session) => {
        const text = Buffer.from(
          linesOf(database, session)
            .map((line) => `${JSON.stringify(line)}\n`)
            .join(''),
        );
        if ((bytes += text.length) > MOST_HELD_BYTES)
          throw new InputError(
            `${file}: its sessions are larger than the limit of 1 GB. Name one, as ${file}#<session id>.`,
          );
        return text;
      });
    return Buffer.concat(texts);
  });
}

/** Each session at the top, or the one with this id, followed by its sub-agents' at any depth. */
function familiesOf(sessions: TableRow[], wantedId?: string): TableRow[][] {
  const children = groupBy(sessions, (session) => session.parent_id);
  const roots = sessions.filter((session) => (wantedId ? session.id === wantedId : !session.parent_id));
  return roots
    .sort((a, b) => Number(b.time_created) - Number(a.time_created))
    .map((root) => {
      const family = new Set([root]);
      for (const member of family) for (const child of children.get(member.id) ?? []) family.add(child);
      return [...family];
    });
}

function linesOf(database: Database, { id, parent_id: parentID, title, directory }: TableRow): JsonObject[] {
  const byId = (a: TableRow, b: TableRow): number => (String(a.id) < String(b.id) ? -1 : 1);
  const rowsOf = (table: string): TableRow[] =>
    database.rowsWhere(table, 'session_id', String(id)).sort(byId);
  const fieldsOf = (row: TableRow): JsonObject => ({
    ...asObject(decoded(row.data)),
    id: row.id,
    sessionID: id,
  });
  const parts = groupBy(rowsOf('part'), (part) => part.message_id);
  const messages = rowsOf('message').sort((a, b) => Number(a.time_created) - Number(b.time_created));
  return [
    { info: { id, parentID, title, directory }, messages: [] },
    ...messages.map((message) => ({
      info: fieldsOf(message),
      parts: (parts.get(message.id) ?? []).map(fieldsOf),
    })),
  ];
}
