import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import sqlite from 'node-sqlite3-wasm';

/** A made-up database with OpenCode's tables, written by the real SQLite. While it is open, its writes stay in the log. */
export class OpenCodeDatabase {
  constructor(file, { pageBytes = 4096 } = {}) {
    mkdirSync(dirname(file), { recursive: true });
    this.clock = 1_793_696_400_000;
    this.db = new sqlite.Database(file);
    this.db.exec(`
      pragma page_size = ${pageBytes}; pragma locking_mode = exclusive; pragma journal_mode = wal;
      pragma wal_autocheckpoint = 0; pragma synchronous = off; pragma foreign_keys = off;
      create table session (id text primary key, parent_id text, directory text, title text default 'a, b', time_created integer, time_updated integer);
      create table message (\`id\` text primary key, \`session_id\` text, time_created integer, data text, constraint fk foreign key (session_id) references session(id));
      create table part (id text primary key, message_id text, session_id text, data text);
      create index part_session_idx on part (session_id);
      create table credential (value text);
      insert into credential values ('made-up-key');`);
  }

  session(id, directory, title, parentId = null) {
    this.db.run('insert into session values (?, ?, ?, ?, ?, ?)', [
      id,
      parentId,
      directory,
      title,
      ++this.clock,
      this.clock,
    ]);
    return this;
  }

  /** A prompt and its reply. */
  turn(sessionId, prompt, input, parts = []) {
    const tokens = { input, output: 9, reasoning: 0, cache: { read: 0, write: 0 } };
    this.message(sessionId, { role: 'user' }, [{ type: 'text', text: prompt }]);
    this.message(sessionId, { role: 'assistant', modelID: 'claude-sonnet-4-6' }, [
      ...parts,
      { type: 'step-finish', tokens },
    ]);
    return this;
  }

  message(sessionId, data, parts) {
    const id = `msg_${++this.clock}`;
    this.db.run('insert into message values (?, ?, ?, ?)', [id, sessionId, this.clock, JSON.stringify(data)]);
    for (const part of parts)
      this.db.run('insert into part values (?, ?, ?, ?)', [
        `prt_${++this.clock}`,
        id,
        sessionId,
        JSON.stringify(part),
      ]);
  }

  close() {
    this.db.close();
  }
}
