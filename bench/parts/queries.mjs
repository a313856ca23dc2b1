import { longThread, manyTools, subAgents } from '../inputs/traces.mjs';
import { medianMs, timeMs, withEngine } from '../support/measure.mjs';
import { mb, ms, printTable, times } from '../support/tables.mjs';

export const title = "The inspector's queries";

const CLEARING = { triggerTokens: 100_000, keep: 3, clearAtLeastTokens: 20_000, excludeTools: [] };

/** `at` is a late call, and another one each time, as when a person moves through a run. */
function queriesAt(at, firstTokens = 0) {
  const list = {
    at,
    order: 'position',
    grouping: 'none',
    search: '',
    openGroups: [],
    blockId: null,
    firstRow: 0,
  };
  return {
    'The map': ['map', { thread: 0, mode: 'order', firstCall: 0, endCall: at.call + 1 }],
    'A point of the map': ['mapPoint', { at, tokenOffset: 30_000 }],
    "A call's window": ['call', { at }],
    'Its blocks': ['blocks', list],
    'Its blocks by cost and file': ['blocks', { ...list, order: 'cost', grouping: 'file' }],
    'A search of their text': ['blocks', { ...list, search: `fern ${at.call}` }],
    Changes: ['changes', { at, sinceCall: at.call >> 1 }],
    Instructions: ['instructions', { at, count: 50 }],
    Cache: ['cacheOverview', { thread: 0 }],
    Summary: ['summary', {}],
    Tasks: ['tasks', { isRanked: true, count: 50 }],
    Agents: ['agents', { count: 50 }],
    "The replay's choices": ['replayChoices', {}],
    'A replay with clearing': [
      'replay',
      { policy: { clear: { ...CLEARING, triggerTokens: 100_000 + at.call } } },
    ],
    'A replay with compaction': [
      'replay',
      { policy: { compact: { triggerTokens: firstTokens + 150_000, summaryTokens: 4000 } } },
    ],
    'Suggested clearing': ['suggestClearing', { policy: {} }],
  };
}

function timeQueries(file, home) {
  return withEngine('engine', home, async (engine) => {
    let opened;
    const open = async () => (opened = await engine.request('openTrace', { file, editorSettings: {} }));
    const timesMs = { 'Opening, with the start of the engine': await timeMs(open) };
    const { inputTokens } = await engine.request('query', { file, name: 'timeline', params: { thread: 0 } });
    const lastCall = inputTokens.length - 1;
    const answers = [opened.view];
    for (const label of Object.keys(queriesAt({ call: 0 }))) {
      timesMs[label] = await medianMs(3, async (round) => {
        const [name, params] = queriesAt({ thread: 0, call: lastCall - round }, inputTokens[0])[label];
        answers.push(await engine.request('query', { file, name, params }));
      });
    }
    return { timesMs, megabytes: Math.max(...answers.map((answer) => JSON.stringify(answer).length / 1e6)) };
  });
}

export async function run(scratch) {
  const files = {
    'Large trace': scratch.largeTrace(),
    '500 sub-agents': scratch.input(subAgents, 500),
    '5,000 tools': scratch.input(manyTools, 5000),
    '2,000 calls': scratch.input(longThread, 2000),
    '20,000 calls': scratch.input(longThread, 20_000),
  };
  const columns = [];
  for (const file of Object.values(files)) columns.push(await timeQueries(file, scratch.home));
  const [short, long] = columns.slice(-2);
  const rows = Object.keys(long.timesMs).map((label) => [
    label,
    ...columns.map(({ timesMs }) => ms(timesMs[label])),
    times(long.timesMs[label] / short.timesMs[label]),
  ]);
  const sizes = ['The largest answer', ...columns.map(({ megabytes }) => mb(megabytes))];
  printTable(
    ['Query', ...Object.keys(files), '20,000 to 2,000'],
    [...rows, [...sizes, times(long.megabytes / short.megabytes)]],
  );
}
