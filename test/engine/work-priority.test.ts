import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WorkPriority } from '../../src/engine/serve/work-priority';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('work that nobody waits for stands back until the urgent work has ended, and what follows it', async () => {
  const priority = new WorkPriority();
  const order = [];
  const urgent = (name, ms) =>
    priority.urgently(() => new Promise((resolve) => setTimeout(() => resolve(order.push(name)), ms)));
  void priority.quiet().then(() => order.push('search'));
  void urgent('read', 5000).then(() => setTimeout(() => void urgent('query', 1000), 20));
  await vi.runAllTimersAsync();
  expect(order).toEqual(['read', 'query', 'search']);
});

test('urgent work that fails holds nothing up', async () => {
  const priority = new WorkPriority();
  await expect(priority.urgently(() => Promise.reject(new Error('gone')))).rejects.toThrow('gone');
  const after = vi.fn();
  void priority.quiet().then(after);
  await vi.runAllTimersAsync();
  expect(after).toHaveBeenCalledOnce();
});
