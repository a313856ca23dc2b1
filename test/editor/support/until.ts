import { setTimeout as sleep } from 'node:timers/promises';

const TIMEOUT_MS = 60_000;

/** Gives the first answer that is not false or missing. Scripts use the editor too, and have no `expect.poll`. */
export async function until(what, look, pauseMs = 100) {
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await sleep(pauseMs)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Waited in vain for ${what}.`);
}
