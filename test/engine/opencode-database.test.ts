import { cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import sqlite from 'node-sqlite3-wasm';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../src/core/basics/input-error';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { sessionLines } from '../../src/engine/read/opencode-database';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { readDatabase } from '../../src/engine/read/sqlite/database';
import { scratch } from '../support/files';
import { OpenCodeDatabase } from '../support/opencode-database';
import { profileFile, reportFrom, windowAt } from '../support/profile';

const TASK = {
  type: 'tool',
  tool: 'task',
  callID: 'c1',
  state: { status: 'completed', output: 'Six.', metadata: { sessionId: 'ses_b' } },
};
const inputsOf = (profile) =>
  reportFrom(profile).threads.map(({ calls }) => calls.map(({ inputTokens }) => inputTokens));

/** Still open for writing. */
function inUse() {
  const file = join(scratch(), 'opencode.db');
  const database = new OpenCodeDatabase(file);
  onTestFinished(() => database.close());
  database.session('ses_a', '/shop', 'Beds').turn('ses_a', 'Count the beds.', 900, [TASK]);
  database.session('ses_b', '/shop', 'Count', 'ses_a').turn('ses_b', 'Count.', 300);
  database.session('ses_c', '/shop', 'Taps').turn('ses_c', 'Count the taps.', 700);
  return { file, database };
}

test('a session is a run with its sub-agents, and the database lists its sessions newest first', async () => {
  const { file } = inUse();
  const profile = await profileFile(`${file}#ses_a`);
  expect(inputsOf(profile)).toEqual([[900], [300]]);
  expect(profile.analysis.trace.threads[1]).toMatchObject({ parentId: 'main', spawnedByToolCallId: 'c1' });
  expect((await windowAt(profile)).at(-1).text).toBe('Count the beds.');
  expect(inputsOf(await profileFile(file))).toEqual([[700]]);
  expect(inputsOf(await new OpenTrace(file, 2).profile(DEFAULT_SETTINGS))).toEqual([[900], [300]]);
});

test('it follows commits, sees no open transaction, writes nothing and reads no credential', async () => {
  const { file, database } = inUse();
  const trace = new OpenTrace(`${file}#ses_c`);
  await trace.profile(DEFAULT_SETTINGS);
  database.turn('ses_c', 'Again.', 750);
  database.db.exec('pragma cache_size = 1; begin');
  database.turn('ses_c', 'Never committed. '.repeat(9000), 800);
  const state = () =>
    readdirSync(dirname(file)).map((name) => [name, statSync(join(dirname(file), name)).mtimeMs]);
  const before = state();
  expect(inputsOf(await trace.profile(DEFAULT_SETTINGS))).toEqual([[700, 750]]);
  expect(String(sessionLines(file))).not.toContain('made-up-key');
  expect(state()).toEqual(before);
});

test('a commit that is half written does not count', async () => {
  const { file, database } = inUse();
  database.db.exec('begin');
  database.turn('ses_c', 'Again.', 750).db.exec('commit');
  const copy = join(scratch(), 'opencode.db');
  cpSync(file, copy);
  const log = readFileSync(`${file}-wal`);
  writeFileSync(`${copy}-wal`, log.fill(7, log.length - 50));
  expect(inputsOf(await profileFile(`${copy}#ses_c`))).toEqual([[700]]);
});

test('it finds the rows that SQLite finds, whatever their sizes and wherever they are', async () => {
  const row = fc.tuple(fc.constantFrom('ses_a', 'ses_b', 'ses_c'), fc.nat(3000), fc.maxSafeInteger());
  const property = fc.property(
    fc.array(row, { maxLength: 300, size: 'max' }),
    fc.nat(300),
    (rows, checkpointAt) => {
      const file = join(scratch(), 'opencode.db');
      const database = new OpenCodeDatabase(file, { pageBytes: 512 });
      const { db } = database;
      for (const [index, [session, length, number]] of rows.entries()) {
        db.run('insert into part values (?, ?, ?, ?)', [`p${index}`, null, session, 'é'.repeat(length)]);
        db.run('insert into message values (?, ?, ?, ?)', [`m${index}`, session, BigInt(number), null]);
        if (index % 7 === 0) db.run('delete from part where id = ?', [`p${index >> 1}`]);
        if (index === checkpointAt) db.exec('pragma wal_checkpoint(restart)');
      }
      for (const table of ['part', 'message'])
        expect(readDatabase(file, (own) => own.rowsWhere(table, 'session_id', 'ses_b'))).toEqual(
          db.all(`select * from ${table} where session_id = 'ses_b' order by rowid`),
        );
      database.close();
    },
  );
  fc.assert(property, { numRuns: 6 });
});

test('a damaged database is read or refused in words', () => {
  const file = join(scratch(), 'opencode.db');
  new OpenCodeDatabase(file, { pageBytes: 512 })
    .session('ses_a', '/shop', 'Beds')
    .turn('ses_a', 'Count. '.repeat(300), 900)
    .close();
  const bytes = readFileSync(file);
  const property = fc.property(
    fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 9, maxLength: 40 }),
    (edits) => {
      const copy = Buffer.from(bytes);
      for (const [at, byte] of edits) copy[at] = byte;
      writeFileSync(file, copy);
      try {
        sessionLines(file);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    },
  );
  fc.assert(property, { numRuns: 300 });
  writeFileSync(file, bytes);
  truncateSync(file, 700);
  expect(() => sessionLines(file)).toThrow('damaged or cut off');
});

test('another database, and a session that is not there, are named', async () => {
  const other = join(scratch(), 'state.db');
  const db = new sqlite.Database(other);
  db.exec('create table item (key text)');
  db.close();
  await expect(profileFile(other)).rejects.toThrow("a SQLite database, but not OpenCode's");
  await expect(profileFile(`${inUse().file}#ses_x`)).rejects.toThrow('no session ses_x');
});
