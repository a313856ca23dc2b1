import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Turns } from '../../src/engine/turns';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('work that nobody waits for stands back until the urgent work has ended, and what follows it', async () => {
  const turns = new Turns();
  const order = [];
  const urgent = (name, ms) =>
    turns.urgently(() => new Promise((resolve) => setTimeout(() => resolve(order.push(name)), ms)));
  void turns.quiet().then(() => order.push('search'));
  void urgent('read', 5000).then(() => setTimeout(() => void urgent('query', 1000), 20));
  await vi.runAllTimersAsync();
  expect(order).toEqual(['read', 'query', 'search']);
});

test('urgent work that fails holds nothing up', async () => {
  const turns = new Turns();
  await expect(turns.urgently(() => Promise.reject(new Error('gone')))).rejects.toThrow('gone');
  const after = vi.fn();
  void turns.quiet().then(after);
  await vi.runAllTimersAsync();
  expect(after).toHaveBeenCalledOnce();
});
