import { expect, test } from 'vitest';
import { InspectorGroup } from '../../src/extension/inspector/inspector-group';

function open(selection, ...columns) {
  const trace = { selection, choose: (choice) => (trace.selection = { ...trace.selection, ...choice }) };
  const group = new InspectorGroup(trace);
  const tabs = columns.map((viewColumn) => ({ viewColumn }));
  for (const tab of tabs) group.add(tab);
  const calls = () => tabs.map((tab) => (group.positionOf(tab) ?? trace.selection).call);
  return { trace, group, tabs, calls };
}

test('one inspector opens a selection as the first release saved it, and leaves it as it is', () => {
  const saved = { run: 2, thread: 1, call: 4, tab: 'cache', comparedFile: '/b.jsonl', comparedRun: 1 };
  const { trace, calls } = open(saved, 1);
  expect(calls()).toEqual([4]);
  expect(trace.selection).toBe(saved);
});

test('two inspectors keep their own calls, and the panel has that of the one used last', () => {
  const { trace, group, tabs, calls } = open({ thread: 0, call: 4 }, 1, 2);
  trace.choose({ call: 9 });
  expect(calls()).toEqual([4, 9]);
  group.lead(tabs[0]);
  expect([calls(), trace.selection.call]).toEqual([[4, 9], 4]);
  expect(open(trace.selection, 2, 1).calls()).toEqual([9, 4]);
  group.remove(tabs[1]);
  expect(trace.selection.parked).toEqual({});
});

test('a call of one run is not carried into another', () => {
  const { trace, calls } = open({ thread: 0, call: 4 }, 1, 2);
  trace.choose({ run: 2, call: undefined });
  expect(calls()).toEqual([undefined, undefined]);
});
