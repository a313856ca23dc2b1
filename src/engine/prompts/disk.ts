import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { normalize } from 'pathe';
import { InputError } from '../../core/basics/input-error';
import { remember } from '../../core/basics/remember';
import type { Settings } from '../../core/model/settings';
import { MOST_FILE_BYTES, type Disk } from '../../core/prompts/disk';
import { Workspace, type WorkspaceOptions } from '../../core/prompts/workspace';
import { attempt } from '../attempt';
import { explainFileError } from '../file-errors';
import { settingsFinder } from '../settings/settings-file';

// Prompt files are many and small, and their process does nothing else, so the calls are synchronous.

/** With forward slashes. The `resolve` of pathe would take the host off a Windows network path. */
export function absolutePathOf(path: string): string {
  return normalize(resolve(path));
}

/** Absolute, and with its links resolved where it exists. */
export function realPathOf(path: string): string {
  return absolutePathOf(attempt(() => realpathSync.native(path)) ?? path);
}

export function unsavedOf(open: { file: string; text?: string }[]): Map<string, string> {
  return new Map(open.flatMap(({ file, text }) => (text === undefined ? [] : [[realPathOf(file), text]])));
}

/** `unsaved` holds the editor's texts by real path. */
export function diskWith(unsaved?: ReadonlyMap<string, string>): Disk {
  return {
    realPath: realPathOf,
    kindOf(path) {
      const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
      return stats?.isFile() ? 'file' : stats?.isDirectory() ? 'folder' : undefined;
    },
    list: (folder) =>
      (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [])
        .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }))
        .sort((a, b) => (a.name < b.name ? -1 : 1)),
    read(file) {
      try {
        if (statSync(file).size <= MOST_FILE_BYTES) return unsaved?.get(file) ?? readFileSync(file, 'utf8');
      } catch (error) {
        throw explainFileError(error, file);
      }
      throw new InputError(
        `${file}: it is over ${MOST_FILE_BYTES / 2 ** 20} MB, the most that a prompt file may have.`,
      );
    },
  };
}

export interface OpenOptions extends Pick<
  WorkspaceOptions,
  'isTrusted' | 'isConfined' | 'earlier' | 'measurements' | 'counts'
> {
  editorSettings?: unknown;
  unsaved?: ReadonlyMap<string, string>;
  /** Overrules the settings. */
  startupTokens?: number;
}

export function openWorkspace(
  path: string,
  { editorSettings, unsaved, startupTokens, ...options }: OpenOptions,
): Workspace {
  const findSettings = settingsFinder(editorSettings);
  const overruled = new Map<Settings, Settings>();
  const settingsAt = (folder: string): Settings => {
    const settings = findSettings(folder);
    return remember(overruled, settings, () => ({
      ...settings,
      budget: { ...settings.budget, startupTokens: startupTokens ?? settings.budget.startupTokens },
    }));
  };
  return new Workspace({
    ...options,
    disk: diskWith(unsaved),
    folder: realPathOf(path),
    home: realPathOf(homedir()),
    env: process.env,
    settingsAt,
  });
}
