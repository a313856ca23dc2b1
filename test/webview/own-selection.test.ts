import { expect, test } from 'vitest';
import { withOwnSelection } from '../../webview/own-selection';

const stateAt = (call) => ({
  status: 'ready',
  trace: { threads: [{ index: 0, callCount: 30 }] },
  at: { thread: 0, call },
});

test('no step is lost to an editor that answers late, and its word holds afterwards', async () => {
  const answers = [];
  let tell;
  const host = withOwnSelection({
    onState: (listener) => (tell = listener),
    request: (_, { call }) => new Promise((resolve) => answers.push(() => resolve(tell(stateAt(call))))),
  });
  const shown = [];
  host.onState(({ at }) => shown.push(at.call));
  tell(stateAt(0));
  const requests = [];
  for (let step = 0; step < 20; step++) {
    requests.push(host.request('selectCall', { thread: 0, call: shown.at(-1) + 1 }));
    if (step % 3 === 2) await answers.shift()();
  }
  for (const answer of answers) answer();
  await Promise.all(requests);
  expect(shown.at(-1)).toBe(20);
  expect(shown).toEqual(shown.toSorted((a, b) => a - b));
  tell(stateAt(3));
  expect(shown.at(-1)).toBe(3);
});
