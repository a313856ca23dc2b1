import { isWithin, pathFrom } from '../disk';
import type { Document } from '../document';
import { passageAt } from '../pieces';
import type { Load } from './load';
import type { Setting } from './settings';

// What a client's settings put in the window themselves, and the files that they name.

/** A text that stands in the settings. Nothing else of that file is sent. */
export function addSettingText(
  load: Load,
  setting: Setting,
  note: string,
  write = (text: string): string => text,
): void {
  const [text, at] = [setting.text(), setting.place];
  if (!text || !at) return;
  const { document } = at;
  const listing = passageAt(document, at, `${write(text)}\n`);
  const scope = scopeOf(load, document);
  load.always.push({ kind: 'setting', document, path: document.file, scope, extent: 'whole', listing, note });
}

export function addUnsized(load: Load, { place: at }: Setting, label: string, note: string): void {
  if (at) load.unsized.push({ at, label, note });
}

/** A hook's output is sent, and only running it would tell its size. Its command is not shown: it may hold a key. */
export function addHooks(load: Load, hooks: Setting, events: string[], owner = ''): void {
  for (const event of events) {
    for (const hook of hooks.at(event).items()) {
      const matcher = hook.at('matcher').text() || '*';
      // Other matchers wait for a resumed, cleared or compacted session.
      const waits = /^SessionStart$/i.test(event) && !/startup|\*/.test(matcher);
      if (!waits) addUnsized(load, hook, `${event} hook${owner && ` of ${owner}`}`, 'whatever it prints');
    }
  }
}

/** The paths that a setting holds, from `folder` or `~`. */
export function pathsNamedBy(load: Load, setting: Setting, folder: string): string[] {
  return setting
    .texts()
    .map((text) => text.replace(/^~(?=\/|$)/, () => load.workspace.home))
    .map((text) => pathFrom(folder, text).replace(/(?<=.)\/$/, ''))
    .filter((path) => mayName(load, setting, path));
}

/** Without trust, a project's settings name no file outside it. */
export function mayName({ workspace }: Load, setting: Setting, path: string): boolean {
  return setting.files.every((file) => workspace.mayReach(file, path));
}

/** The nearest project folder that holds a settings file. Null for the user's own. */
export function scopeOf({ place }: Load, { file }: Document): string | null {
  return place.folders.findLast((folder) => isWithin(folder, file)) ?? null;
}
