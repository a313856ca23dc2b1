import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFollowing, nextState, restored, shownIn } from '../../src/extension/panel/panel-state';

/** Newest first, each an hour older than the one before. */
const runsOf = (files) => files.map((file, index) => ({ file, modifiedMs: -index * 3_600_000 }));
const listed = (...files) => ({ type: 'runsListed', runs: runsOf(files), earlierRuns: [], isStudied: false });
const tab = (file) => [
  { type: 'tabActivated', file },
  { type: 'tabOffered', panelFile: { file } },
];
const closeTab = [{ type: 'tabActivated', file: undefined }, { type: 'tabLeft' }];
const choose = (file, activeFile) => ({ type: 'chosen', file, activeFile });
const follow = (file, activeFile) => ({ type: 'followAsked', runs: runsOf([file]), activeFile });
const opened = (file) => ({ type: 'opened', file });
const studied = (event) => ({ ...event, isStudied: true });
const pin = { type: 'pinned' };
const unpin = { type: 'unpinned' };
const after = (events) => events.flat().reduce(nextState, {});

test.each([
  ['nothing at first', [], undefined],
  ['the newest run', [listed('a'), listed('b', 'a')], 'b'],
  ['the active tab over a newer run', [tab('t'), listed('a')], 't'],
  ['the newest run once the tab is left', [tab('t'), listed('a'), closeTab], 'a'],
  ['a closed example while there is no run', [opened('example'), closeTab, listed()], 'example'],
  ['the first run after a closed example', [opened('example'), closeTab, listed('a')], 'a'],
  ['a new run after a command overrode a choice', [choose('a'), opened('b'), closeTab, listed('c')], 'c'],
  ['what a command opens, though pinned', [listed('a'), pin, opened('example')], 'example'],
  ['a chosen run over a newer one', [choose('a'), listed('b', 'a')], 'a'],
  ['a chosen run again after a tab', [listed('b', 'a'), choose('a'), tab('t'), closeTab], 'a'],
  ['a chosen run over the tab that was active', [tab('t'), choose('a', 't'), tab('t')], 'a'],
  ['that tab once it is come back to', [tab('t'), choose('a', 't'), closeTab, tab('t')], 't'],
  ['a pinned run over tabs and runs', [listed('a'), pin, tab('t'), listed('b', 'a')], 'a'],
  ['the active tab after unpinning', [listed('a'), pin, tab('t'), unpin], 't'],
  ['a run chosen while pinned, which keeps the pin', [listed('b', 'a'), pin, choose('a'), tab('t')], 'a'],
  ['the newest run when asked', [tab('t'), pin, follow('a', 't'), tab('t'), listed('b', 'a')], 'b'],
  ['a run whose old call is studied', [listed('a'), studied(listed('b', 'a'))], 'a'],
  ['the next run where the studied one is gone', [listed('a'), studied(listed('b'))], 'b'],
  [
    'a run that began while a tab was studied',
    [listed('a'), tab('t'), studied(listed('b', 'a')), closeTab],
    'b',
  ],
])('the panel shows %s', (_, events, file) => {
  expect(shownIn(after(events))?.file).toBe(file);
});

const file = fc.constantFrom('a', 'b', 'c');
const histories = fc.array(
  fc.oneof(
    ...[tab, choose, follow, opened, listed].map((event) => file.map(event)),
    fc.constantFrom(closeTab, pin, unpin),
  ),
);

test('whatever came before, asking to follow leads to the run that begins next', () => {
  fc.assert(
    fc.property(histories, (events) => {
      const state = after([...events, follow('a'), listed('new', 'a')]);
      expect([isFollowing(state), shownIn(state)]).toEqual([true, { file: 'new' }]);
    }),
  );
});

test('a reload changes nothing that is shown', () => {
  fc.assert(
    fc.property(histories, (events) => {
      const state = after([listed('a'), ...events]);
      const saved = JSON.parse(JSON.stringify(state));
      expect(restored(saved, () => true)).toEqual({ ...state, leftOver: undefined });
    }),
  );
});

test('a file that is gone after a reload loses its pin', () => {
  const state = restored(after([listed('b', 'a'), choose('a'), pin]), (name) => name !== 'a');
  expect([isFollowing(state), shownIn(state)]).toEqual([true, { file: 'b' }]);
});
