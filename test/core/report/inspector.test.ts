import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sum } from '../../../src/core/basics/sums';
import { answer } from '../../../src/core/report/queries';
import { piecesOf } from '../../../src/core/report/queries/pieces';
import { WindowPieces } from '../../../src/core/report/queries/window-pieces';
import { arbitraryRecords } from '../../support/arbitrary-session';
import { ClaudeSession, filler, toolUse } from '../../support/claude-session';
import { profileOf } from '../../support/profile';

const at = (call) => ({ thread: 0, call });
const LIST = { order: 'position', grouping: 'none', search: '', openGroups: [], blockId: null, firstRow: 0 };
const list = (profile, call, params) => answer(profile, 'blocks', { ...LIST, at: at(call), ...params });
const mapOf = (profile, mode) => answer(profile, 'map', { thread: 0, mode, firstCall: 0, endCall: 1e9 });

/** Calls 0 to 3 use a tool each, call 4 answers, and call 5 follows a compaction. */
function depotRun(summary = 'Labels in label.ts are done. Never ship crates on Sundays.') {
  return new ClaudeSession()
    .user(
      "Print the labels for every parcel in the depot. Don't touch the weighing module. Never ship crates on Sundays.",
    )
    .tool('Read', { file_path: '/depot/src/label.ts' }, `${filler(100)}\nA Needle (in the hay).`)
    .tool('Edit', { file_path: '/depot/src/route.ts' }, 'Edited.')
    .tool('mcp__scale__weigh', { parcel: 7 }, filler(300, 'crate'))
    .tool('Bash', { command: 'make' }, 'No such target.', { isError: true })
    .reply()
    .compact(summary)
    .reply();
}

describe('the window map', () => {
  test("every column's bands fill its call exactly, in each picture", () =>
    fc.assert(
      fc.asyncProperty(
        arbitraryRecords,
        fc.constantFrom('order', 'layers', 'cost'),
        async (records, mode) => {
          const profile = await profileOf(records);
          const { bands } = await mapOf(profile, mode);
          for (const { index, inputTokens, costUsd } of profile.analysis.threads[0].calls) {
            const heights = bands
              .filter(([first, end]) => first <= index && index < end)
              .map((band) => band[3]);
            expect(sum(heights)).toBeCloseTo(mode === 'cost' ? costUsd : inputTokens, 9);
          }
        },
      ),
      { numRuns: 40 },
    ));

  test('a column is the same whether it is drawn alone or after others', () =>
    fc.assert(
      fc.asyncProperty(arbitraryRecords, async (records) => {
        const { calls } = (await profileOf(records)).analysis.threads[0];
        const inTurn = new WindowPieces(calls, 5000);
        for (const call of calls) expect(inTurn.of(call)).toEqual(new WindowPieces([call], 5000).of(call));
      }),
      { numRuns: 40 },
    ));

  test('a block is one band for as long as it is carried, and events are marked', async () => {
    const profile = await profileOf(depotRun().records);
    const map = await mapOf(profile, 'order');
    const { id, tokenOffset, tokens } = (await list(profile, 4)).rows.find(
      ({ layer }) => layer === 'retrieved',
    );
    expect(await answer(profile, 'blockBands', { thread: 0, blockId: id, firstCall: 0, endCall: 9 })).toEqual(
      [[1, 5, tokenOffset, tokens, 'retrieved', id, false]],
    );
    expect(map.events).toMatchObject([{ kind: 'compaction', call: 5 }]);
    expect(map.columns.filter(({ hasError }) => hasError)).toMatchObject([{ firstCall: 4 }]);
    expect(map.columns.filter(({ hasPrompt }) => hasPrompt)).toMatchObject([{ firstCall: 0 }]);
  });

  test.each([
    ['strip', 7000],
    ['map', 3500],
  ])('on the %s, a large block stands alone, and small ones join up to a limit', (picture, wholeTokens) => {
    const cut = (...sizes) =>
      piecesOf(
        sizes.map((tokens) => ({ layer: 'user', tokenOffset: 0, tokens })),
        wholeTokens,
        picture,
      ).map(({ tokens }) => tokens);
    const large = wholeTokens / 50;
    expect(cut(10, large - 1, 10)).toEqual([large + 19]);
    expect(cut(10, large, 10)).toEqual([10, large, 10]);
    expect(cut(...Array(9).fill(50), 49, 5)).toEqual([504]);
    expect(cut(...Array(10).fill(50), 5)).toEqual([500, 5]);
  });

  test('a layer that is the largest of no stretch still has its share of the picture', async () => {
    const session = new ClaudeSession().user('Go.');
    for (let n = 0; n < 150; n++)
      session
        .tool('Read', { file_path: `/depot/${n}.ts` }, filler(12))
        .tool('Bash', { command: 'ls' }, filler(4));
    const profile = await profileOf(session.reply().records);
    const { layers, index } = profile.analysis.threads[0].calls.at(-1);
    const column = (await mapOf(profile, 'order')).bands.filter(([, endCall]) => endCall > index);
    const results = column.filter((band) => band[4] === 'toolResults');
    expect(sum(results.map((band) => band[3])) / layers.toolResults).toBeCloseTo(1, 2);
    expect(results.length).toBeLessThanOrEqual(7);
  });

  test('the dearest bands are named, with the cost that the list of blocks gives them', async () => {
    const session = new ClaudeSession().user('Go.').tool('Bash', { command: 'make all' }, filler(3000));
    for (let n = 0; n < 40; n++) session.tool('Read', { file_path: `/depot/${n}.ts` }, filler(20));
    const profile = await profileOf(session.reply().records);
    const { labels } = await mapOf(profile, 'order');
    const [dearest] = (await list(profile, 41, { order: 'cost' })).rows;
    expect(labels[0]).toMatchObject({ name: dearest.label, carryCostUsd: dearest.carryCostUsd });
    expect(labels.map(({ name }) => name)).toContainEqual(
      expect.stringMatching(/^Calls 3–\d+: mostly file reads/),
    );
    expect(sum(labels.map((label) => label.carryCostUsd))).toBeLessThan(profile.analysis.totals.cost.value);
  });

  test('thousands of calls give a small answer that keeps a lone break', async () => {
    const session = new ClaudeSession().user('Go.');
    for (let n = 0; n < 3000; n++) {
      session.addedTokens += 900;
      if (n === 1234) session.wait(9000).reply('Back.', { read: 0, write: session.storedTokens });
      session.tool('Bash', { command: `make ${n}` }, filler(40));
    }
    const map = await mapOf(await profileOf(session.records), 'order');
    expect(JSON.stringify(map).length).toBeLessThan(5e5);
    expect(map.events).toMatchObject([{ kind: 'break', call: 1234 }]);
  });
});

describe('blocks', () => {
  test('are ranked, and grouped by server or file', async () => {
    const profile = await profileOf(depotRun().records);
    expect((await list(profile, 4, { order: 'size' })).rows.map(({ layer }) => layer).slice(0, 3)).toEqual([
      'unrecorded',
      'toolResults',
      'retrieved',
    ]);
    const servers = await list(profile, 4, { order: 'cost', grouping: 'server', openGroups: ['scale'] });
    expect(servers.rows.slice(0, 3)).toMatchObject([
      { label: 'No tool' },
      { label: 'scale', blockCount: 2 },
      { outcome: 'result' },
    ]);
    const files = await list(profile, 4, { grouping: 'file' });
    expect(files.rows.map(({ label }) => label)).toEqual([
      'No file',
      '/depot/src/label.ts',
      '/depot/src/route.ts',
    ]);
    expect(sum(files.rows.map(({ tokens }) => tokens))).toBe(
      profile.analysis.threads[0].calls[4].inputTokens,
    );
  });

  test('all calls are ranked together across a compaction, the unrecorded part by its cost', async () => {
    const profile = await profileOf(depotRun().records);
    const { rows } = await list(profile, 5, { scope: 'thread', order: 'cost' });
    const { layers } = await answer(profile, 'summary', {});
    expect(rows.slice(0, 2).map(({ layer }) => layer)).toEqual(['unrecorded', 'toolResults']);
    for (const { layer, cost } of layers) {
      const own = rows.filter((row) => row.layer === layer);
      expect(sum(own.map(({ carryCostUsd }) => carryCostUsd))).toBeCloseTo(cost.value, 9);
    }
    expect((await list(profile, 5, { order: 'cost' })).rows[0]).toMatchObject({
      carryCostUsd: rows[0].carryCostUsd,
    });
  });

  test('a search reads the whole text, as plain words in any case', async () => {
    const profile = await profileOf(depotRun().records);
    expect((await list(profile, 4, { search: 'needle (IN' })).rows).toMatchObject([{ layer: 'retrieved' }]);
    expect((await list(profile, 4, { search: '.*' })).rows).toEqual([]);
  });

  test('a block tells when it entered and left', async () => {
    const profile = await profileOf(depotRun().records);
    const [{ id, carryCostUsd }] = (await list(profile, 4, { search: 'needle' })).rows;
    const block = await answer(profile, 'block', { at: at(4), blockId: id, search: '', charOffset: null });
    expect(block).toMatchObject({ enteredAtCall: 1, leftAtCall: 5, callCount: 4, line: 3, carryCostUsd });
  });

  test('a huge text comes by the page, starting where the search matches', async () => {
    const huge = `${'hay '.repeat(1_000_000)}needle`;
    const profile = await profileOf(new ClaudeSession().user('Go.').tool('Bash', {}, huge).reply().records);
    const { id } = (await list(profile, 1)).rows.at(-1);
    const { text } = await answer(profile, 'block', {
      at: at(1),
      blockId: id,
      search: 'needle',
      charOffset: null,
    });
    expect(text).toEqual({ page: 'needle', charOffset: 4_000_000, totalChars: huge.length });
  });
});

describe('changes', () => {
  test('are told against any other call, from the earlier to the later', async () => {
    const profile = await profileOf(depotRun().records);
    const changes = await answer(profile, 'changes', { at: at(1), sinceCall: 3 });
    expect(changes).toMatchObject({
      before: { call: 1 },
      after: { call: 3 },
      entered: { blockCount: 4 },
      left: { blockCount: 0 },
      compaction: null,
    });
  });

  test('across a compaction, name the rules and files that it no longer mentions', async () => {
    const { compaction } = await answer(await profileOf(depotRun().records), 'changes', {
      at: at(5),
      sinceCall: 4,
    });
    expect(compaction.constraints).toMatchObject([
      { quote: "Don't touch the weighing module.", isMentioned: false },
      { quote: 'Never ship crates on Sundays.', isMentioned: true },
    ]);
    expect(compaction.files).toEqual([
      { path: 'route.ts', wasEdited: true, isMentioned: false },
      { path: 'label.ts', wasEdited: false, isMentioned: true },
    ]);
  });
});

test.each([
  [undefined, 'gone'],
  ['', 'unknown'],
])('after the summary %j, a rule that it lacks is %s', async (summary, place) => {
  const { items } = await answer(await profileOf(depotRun(summary).records), 'instructions', {
    at: at(5),
    count: 9,
  });
  expect(items.find(({ quote }) => quote.startsWith("Don't")).standing).toEqual({
    place,
    leftAtCall: 5,
    isByCompaction: true,
  });
});

describe('tasks and agents', () => {
  async function delegatingRun() {
    const session = new ClaudeSession().user('First.').reply().user('Second.');
    session
      .reply([toolUse('t1', 'Task', { description: 'Count', prompt: 'Count them.' })])
      .result('t1', filler(10))
      .reply();
    const agent = new ClaudeSession({ name: 'a', isSidechain: true, agentId: 'x' }).user('Count them.');
    agent.tool('Read', { file_path: '/depot/a' }, filler(200)).reply('Ten.');
    return profileOf(session.records, { sideFiles: { 's1/subagents/agent-x.jsonl': agent.records } });
  }

  test("a sub-agent's calls belong to the request that started it", async () => {
    const { items } = await answer(await delegatingRun(), 'tasks', { isRanked: true, count: 9 });
    expect(items.map(({ request, spend }) => [request, spend.totals.calls])).toEqual([
      ['Second.', 4],
      ['First.', 1],
    ]);
  });

  test('a request whose sub-agent has no file cost at least its own calls', async () => {
    const { records } = new ClaudeSession()
      .user('Count the crates.')
      .reply()
      .user('Weigh them.')
      .tool('Agent', { description: 'Weigh', prompt: 'Weigh all.' }, '9 kg', {
        toolUseResult: { agentId: 'a1' },
      })
      .reply();
    const { items } = await answer(await profileOf(records), 'tasks', { isRanked: false, count: 9 });
    expect(items.map(({ spend }) => spend.totals.cost.state)).toEqual(['known', 'atLeast']);
  });

  test('a bare slash command is a request', async () => {
    const { records } = new ClaudeSession()
      .user('<command-name>/review</command-name>')
      .reply()
      .user('Go on.')
      .reply();
    const { items } = await answer(await profileOf(records), 'tasks', { isRanked: false, count: 9 });
    expect(items.map(({ request }) => request)).toEqual(['/review', 'Go on.']);
  });

  test('a sub-agent tells what it returned', async () => {
    const profile = await delegatingRun();
    const result = profile.analysis.threads[0].carried.find(({ block }) => block.kind === 'toolResult');
    expect((await answer(profile, 'agents', { count: 9 })).items).toMatchObject([
      { depth: 0, returnedTokens: null },
      { depth: 1, title: 'Count', returnedTokens: result.tokens },
    ]);
  });

  test("the tasks, and the layers with the output, each add up to the run's cost", () =>
    fc.assert(
      fc.asyncProperty(arbitraryRecords, async (records) => {
        const profile = await profileOf(records);
        const { totals, layers, outputCost } = await answer(profile, 'summary', {});
        const { items } = await answer(profile, 'tasks', { isRanked: false, count: 99 });
        expect(sum(items.map(({ spend }) => spend.totals.costUsd))).toBeCloseTo(totals.costUsd, 9);
        expect(sum(layers.map(({ cost }) => cost.value)) + outputCost.value).toBeCloseTo(totals.costUsd, 3);
      }),
      { numRuns: 30 },
    ));
});

test('the verdict speaks of tokens where the model has no price', async () => {
  const session = new ClaudeSession({ model: 'house-model', unrecordedTokens: 10 }).user('Go.');
  const profile = await profileOf(session.tool('Bash', {}, filler(200)).reply().records);
  expect((await answer(profile, 'summary', {})).verdict).toMatch(
    /input tokens, the largest part \(≈9\d%\) is tool output/,
  );
});
