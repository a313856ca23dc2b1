import fc from 'fast-check';
import { ClaudeSession, filler, thinking, text } from './claude-session';

const lines = fc.integer({ min: 0, max: 60 });

const MOVES = {
  prompt: (session, size) => session.user(`Never move crate ${size} by hand.\n${filler(size)}`).reply(),
  read: (session, size) => session.tool('Read', { file_path: `/depot/${size % 4}.ts` }, filler(size)),
  fail: (session) => session.tool('Bash', { command: 'make' }, 'No rule to make it.', { isError: true }),
  think: (session, size) =>
    session.reply([thinking(), text('Hm.')], { usage: { output_tokens: size * 20 + 9 } }),
  expire: (session) => session.wait(4000).reply('Back.', { read: 0, write: session.storedTokens }),
  oddBill: (session, size) => session.reply('Odd.', { read: size * 100, write: size * size + 1 }),
  unbilled: (session) => session.reply('Free.', { message: { usage: undefined } }),
  compact: (session, size) => session.compact(`The work so far. ${filler(size)}`).reply(),
  switchModel(session, size) {
    session.model = ['claude-opus-4-7', 'claude-haiku-4-5', 'claude-sonnet-4-6'][size % 3];
    session.user('Try another.').reply();
  },
  rewind(session, size) {
    const parentUuid = session.records[size % session.records.length].uuid;
    session.user('Go back.', { parentUuid }).reply();
  },
};

/** The records of a Claude Code session that does any of the things that sessions do, in any order. */
export const arbitraryRecords = fc
  .array(fc.tuple(fc.constantFrom(...Object.keys(MOVES)), lines), { maxLength: 25 })
  .map((moves) => {
    const session = new ClaudeSession().user('Sort the parcels by weight.').reply();
    for (const [move, size] of moves) MOVES[move](session, size);
    return session.records;
  });
