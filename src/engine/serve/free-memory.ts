/**
 * V8 collects only as it allocates, so an idle engine would keep a closed trace's memory for good. Unlike `gc()`,
 * this also gives the pages back to the system. The session is inside the process, and opens no port.
 */
export async function freeMemory(): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Not from within the call that reports the collection.
  setImmediate(() => session.disconnect());
}
