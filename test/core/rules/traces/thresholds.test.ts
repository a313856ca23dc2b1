import { describe } from 'vitest';
import { activitiesOf } from '../../../../src/core/analysis/activity/actions';
import { readsAfterCompaction } from '../../../../src/core/analysis/activity/file-reads';
import { filler } from '../../../support/claude-session';
import {
  edit,
  FAILED,
  findingsOf,
  read,
  requestLog,
  started,
  toolNamed,
  work,
} from '../../../support/findings';
import { profileOf } from '../../../support/profile';
import { bans, testBothSides, times, wordFor } from '../../../support/sides';

/** A text of about so many tokens. */
const sized = (tokens, topic = 'crate') => `${topic}${' box'.repeat(tokens)}`;
const countOf = async (rule, trace) => (await findingsOf(rule, trace.reply?.() ?? trace)).length;
const firstOf = async (rule, trace) => (await findingsOf(rule, trace.reply?.() ?? trace))[0];

function each(count, step, session = started({ unrecordedTokens: 0 })) {
  for (let n = 0; n < count; n++) step(session, wordFor(n));
  return session;
}

const run = (session, name, output, options = {}) =>
  session.tool('Bash', { command: `./${name}` }, output, options);
const twice = (session, name, text) => run(run(session, name, text), `${name} again`, text);
const small = () => started({ unrecordedTokens: 0 });

describe('a saving', () => {
  /** A needless copy, written to the cache at $3.75 a million, in a run whose last reply costs `otherUsd`. */
  async function severityOf(tokens, otherUsd) {
    const session = twice(small(), 'count', sized(tokens));
    session.reply('Done.', { usage: { output_tokens: Math.round(otherUsd / 15e-6) } });
    return (await findingsOf('duplicate-content', session))[0]?.severity;
  }
  const atUsd = (usd) => severityOf(Math.round(usd / 3.75e-6), 100);

  testBothSides([
    ['is told from 300 tokens', (n) => severityOf(n, 0), [260, undefined], [320, 'warning']],
    ['is a note from 3 cents', atUsd, [0.025, undefined], [0.035, 'info']],
    ['is a warning from 50 cents', atUsd, [0.45, 'info'], [0.55, 'warning']],
    [
      "is a warning from 3% of the run's cost",
      (share) => severityOf(1000, 0.00375 / share - 0.008),
      [0.025, undefined],
      [0.035, 'warning'],
    ],
    [
      'of an oversized result leaves it 4,000 tokens',
      async (n) =>
        Math.round((await firstOf('oversized-result', run(small(), 'count', sized(n)))).tokens / 1000),
      [12_000, 8],
    ],
  ]);
});

describe('a rule speaks', () => {
  const logOf = (lineCount, failingCount = 0) =>
    times(lineCount, (n) => `tests/test_shelf.py::test_${n} ${n < failingCount ? 'FAILED' : 'PASSED'}`).join(
      '\n',
    );
  const logs = (text) => countOf('noisy-log', work(run(small(), 'test', text), 3));
  const indented = (count, words = 0) =>
    JSON.stringify(
      times(count, (id) => ({ id, note: sized(words) })),
      null,
      2,
    );
  const json = (text) =>
    countOf(
      'loose-json',
      each(4, (session, name) => run(session, name, text.replace('crate', name))),
    );
  const pages = (count, tokens, answer = 'Done.') => {
    const pageOf = (name) => times(10, (n) => `${name}_term${n}`).join(' ') + sized(tokens - 60, '');
    const session = each(count, (so, name) =>
      so.tool('WebFetch', { url: `https://example.com/${name}` }, pageOf(name)),
    );
    return countOf('unused-retrieval', session.reply(answer, { usage: { output_tokens: 9 } }).records);
  };
  const copies = (text) =>
    countOf(
      'duplicate-content',
      each(4, (session, name) => twice(session, name, name + text)),
    );
  const stale = (tokens) =>
    countOf(
      'stale-file-copy',
      each(6, (session, name) =>
        read(edit(read(session, name, sized(tokens, 'old')), name), name, sized(tokens, 'new')),
      ),
    );
  const searched = (callsAfter) => {
    const session = each(5, (so, name) =>
      read(so.tool('Grep', { pattern: name }, filler(5, name)), name, filler(240, name)),
    );
    return countOf('delegable-search', work(session, callsAfter));
  };
  const slid = (tokens) => {
    const turn = [
      { role: 'user', content: sized(tokens) },
      { role: 'assistant', content: 'Noted.' },
    ];
    const change = (messages, index) => (index < 2 ? [...turn, ...messages] : messages);
    return countOf('dropped-turns', requestLog({ calls: ['weigh', 'weigh'], change }));
  };

  testBothSides([
    ['of a log from 800 tokens', (n) => logs(logOf(n)), [45, 0], [70, 1]],
    ['of a log that a filter would halve', (n) => logs(logOf(300, n)), [125, 1], [150, 0]],
    ['of indented JSON from 500 tokens', (n) => json(indented(n)), [18, 0], [30, 1]],
    ['of JSON that is 15% white space', (words) => json(indented(60, words)), [30, 1], [90, 0]],
    ['of a copy from 800 bytes', (n) => copies('7,'.repeat((n - 8) / 2)), [798, 0], [802, 1]],
    ['of a copy from 200 tokens', (n) => copies(' information'.repeat(n)), [160, 0], [210, 1]],
    ['of a stale copy from 100 tokens', stale, [70, 0], [110, 1]],
    ['of three unused items', (n) => pages(n, 400), [2, 0], [3, 1]],
    ['of unused items from 200 tokens', (n) => pages(5, n), [150, 0], [230, 1]],
    ['of a search that ten calls carried', searched, [9, 0], [10, 1]],
    ['of dropped turns from 200 tokens', slid, [170, 0], [210, 1]],
    [
      'of those while the replies have under 400 kB',
      (n) => pages(5, 4000, 'x'.repeat(n)),
      [390_000, 1],
      [410_000, 0],
    ],
  ]);
});

describe('the findings of a rule stop', () => {
  const compacted = (session) => session.reply().compact('Sorting.');
  const missing = (session, name) =>
    session.tool('Bash', { command: name }, `sh: ${name}: command not found`, FAILED);

  const stopsAt = (most, rule, sessionOf) => [
    `at ${most} for ${rule}`,
    (count) => countOf(rule, sessionOf(count)),
    [most, most],
    [most + 1, most],
  ];
  const repeating = (step) => (count) => each(count, step);
  const say = (session, words) => session.reply().user(words);
  const falseClaim = (session) =>
    session.tool('Bash', { command: 'npm test' }, '2 failed', FAILED).reply('All tests pass.').user('Good.');

  testBothSides([
    stopsAt(
      3,
      'oversized-result',
      repeating((so, name) => run(so, name, sized(11_000, name))),
    ),
    stopsAt(
      3,
      'unknown-tool',
      repeating((so, name) => so.tool(name, {}, `No such tool available: ${name}`, FAILED)),
    ),
    stopsAt(
      3,
      'repeated-call',
      repeating((so, name) => times(3, () => run(so, name, 'None.'))),
    ),
    stopsAt(
      3,
      'disproved-reference',
      repeating((so, name) => missing(missing(so, name), name)),
    ),
    stopsAt(
      5,
      'broken-rule',
      repeating((so, name) => edit(say(so, `Never edit src/${name}.`), `src/${name}/a.ts`)),
    ),
    stopsAt(2, 'disproved-claim', repeating(falseClaim)),
    stopsAt(
      3,
      'instruction-clash',
      repeating((so, name) => say(say(so, `Always use ${name}.`), `Never use ${name}.`)),
    ),
    stopsAt(
      2,
      'dropped-failure',
      repeating((so, name) => compacted(run(so, name, `Error: ${name}Value is negative`, FAILED))),
    ),
    stopsAt(3, 'dropped-constraint', (count) => compacted(started().user(bans(count)))),
    stopsAt(3, 'buried-constraint', (count) => work(say(work(started(), 1, 400), bans(count)), 6, 400)),
  ]);
});

describe('a rule looks', () => {
  const copiesOf = (count) =>
    firstOf(
      'duplicate-content',
      each(count + 1, (session, name) => run(session, name, sized(400))),
    );
  const looseCount = async (count, rowCount) => {
    const json = (name) =>
      JSON.stringify(
        times(rowCount, (id) => ({ id, name })),
        null,
        2,
      );
    return (
      await firstOf(
        'loose-json',
        each(count, (session, name) => run(session, name, json(name))),
      )
    ).blockIds.length;
  };
  const missing = (session, name) =>
    session.tool('Read', { file_path: `/depot/${name}` }, 'File does not exist.', FAILED);
  const clashAcross = (bytes) =>
    countOf(
      'instruction-clash',
      each(bytes / 10_000, (session) => session.reply().user(sized(2498)), started().user('Always use pnpm.'))
        .reply()
        .user('Never use pnpm.'),
    );
  const clashInPart = (place) => {
    const system = times(place, (n) => ({
      type: 'text',
      text: n + 1 < place ? `Part ${n}.` : 'Always use pnpm.',
    }));
    return countOf('instruction-clash', requestLog({ system, task: 'Never use pnpm.' }));
  };
  const twinAt = (place) => {
    const tools = times(place, (n) => toolNamed(`t${n}`, `Gives the weight of crate ${n % (place - 1)}.`));
    return countOf('overlapping-tools', requestLog({ tools }));
  };
  const droppedBefore = (compactions) =>
    countOf(
      'dropped-constraint',
      each(
        compactions,
        (session) => session.reply().compact('Sorting.'),
        started().user('Never edit src/scale.'),
      ),
    );

  testBothSides([
    ['at 50 blocks, and the original', async (n) => (await copiesOf(n)).blockIds.length, [50, 51], [51, 51]],
    ['at 24 texts', (n) => looseCount(n, 40), [24, 24], [25, 24]],
    ['at a megabyte of text', (rows) => looseCount(2, rows), [10_000, 2], [11_500, 1]],
    [
      'at 12 missing names',
      (n) => countOf('disproved-reference', missing(each(n, missing), wordFor(0))),
      [12, 1],
      [13, 0],
    ],
    ['back over 100 kB of instructions', clashAcross, [90_000, 1], [110_000, 0]],
    ['at 4 parts of the system prompt', clashInPart, [4, 1], [5, 0]],
    ['at 500 tools', twinAt, [500, 1], [501, 0]],
    ['back over 5 compactions', droppedBefore, [5, 1], [6, 0]],
    [
      'at 16 copies of a file',
      (n) => {
        const part = (session, offset, age) =>
          read(session, 'a.ts', sized(2000, age + offset), { offset, limit: 1 });
        const session = small();
        for (let offset = 1; offset <= n; offset++) part(session, offset, 'old');
        return countOf('stale-file-copy', work(part(session, 1, 'new'), 60));
      },
      [16, 1],
      [17, 0],
    ],
  ]);
});

describe('in a log of several conversations', () => {
  const user = (content) => ({ role: 'user', content });
  const assistant = (content) => ({ role: 'assistant', content });
  const exchange = (...messages) => ({
    request: { model: 'claude-sonnet-4-6', max_tokens: 100, messages },
    response: { type: 'message', role: 'assistant', content: [{ type: 'text', text: 'Done.' }] },
  });
  const among = (rule, conversationOf) => (count) =>
    countOf(rule, times(count, (n) => conversationOf(wordFor(n))).flat());
  const clash = (name) => [
    exchange(user(`Always use ${name}.`), assistant(name), user(`Never use ${name}.`)),
  ];
  const lastClashes = (count) =>
    countOf('instruction-clash', [
      ...times(count - 1, (n) => exchange(user(wordFor(n)), assistant(`${n}`), user(`Weigh ${n}.`))),
      ...clash('pnpm'),
    ]);
  function slid(name) {
    const kept = [user(`Weigh ${name}.`), assistant(`${name} is light.`), user(`Stack ${name}.`)];
    return [
      exchange(user(sized(300, name)), assistant(name), ...kept),
      exchange(...kept, assistant('Done.'), user(`Ship ${name}.`)),
    ];
  }
  function unread(name) {
    const page = (at) => ({
      type: 'document',
      source: { type: 'text', data: times(200, (n) => `${name}${at}_term${n}`).join(' ') },
    });
    return [exchange(user([...times(3, page), { type: 'text', text: 'Count.' }]))];
  }

  testBothSides([
    ['four are searched for a clash', lastClashes, [4, 1], [5, 0]],
    ['three are searched for unused material', among('unused-retrieval', unread), [3, 3], [4, 3]],
    ['three are named for dropped turns', among('dropped-turns', slid), [3, 3], [4, 3]],
  ]);
});

describe('a search goes back', () => {
  async function rereadsAfter(count) {
    const part = (session, offset) => read(session, 'a.ts', `Line ${offset}.`, { offset, limit: 1 });
    const session = small();
    times(count, (n) => part(session, n + 1));
    const { analysis } = await profileOf(part(session.reply().compact('Sorting.'), 1).reply().records);
    return readsAfterCompaction(activitiesOf(analysis)[0]).length;
  }
  /** One rule in the middle, and `count` later ones near the end. */
  function buriedBehind(count) {
    const session = work(work(started(), 1, 2000).reply().user('Never push.'), 6, 2000);
    const rules = times(count, (n) => `Never edit ${wordFor(n % 500)}/${wordFor(n / 500 + 500)}.`);
    for (let at = 0; at < count; at += 250) session.reply().user(rules.slice(at, at + 250).join('\n'));
    return countOf('buried-constraint', session);
  }

  testBothSides([
    ['over 16 reads of a file for one that a compaction dropped', rereadsAfter, [16, 1], [17, 0]],
    ['over 1,000 rules for one in the middle', buriedBehind, [999, 1], [1000, 0]],
  ]);
});
