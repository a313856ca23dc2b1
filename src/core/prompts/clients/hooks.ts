import type { Load } from './load';
import type { Setting } from './settings';

/** A hook's output is sent, and only running it would tell its size. Its command is not shown: it may hold a key. */
export function addHooks(load: Load, hooks: Setting, events: string[], owner = ''): void {
  for (const event of events) {
    for (const hook of hooks.at(event).items()) {
      const matcher = hook.at('matcher').text() || '*';
      // Other matchers wait for a resumed, cleared or compacted session.
      const waits = /^SessionStart$/i.test(event) && !/startup|\*/.test(matcher);
      if (!waits) load.addUnsized(hook, `${event} hook${owner && ` of ${owner}`}`, 'whatever it prints');
    }
  }
}
