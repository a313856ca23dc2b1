import { join, resolve } from 'node:path';

export interface Machine {
  home: string;
  env: Record<string, string | undefined>;
  platform: NodeJS.Platform;
}

export interface Scope extends Machine {
  /** The workspace's folders, each also by its real path. */
  folders: string[];
  /** The folder that the running editor gives the extension for this workspace. Its chats lie beside it. */
  editorStorage?: string;
  /** Every folder counts as the workspace's. */
  isEverywhere?: boolean;
}

/** Whether a path is one of the folders or below one. Windows and macOS ignore letter case. */
export function isWithin(
  path: string,
  { folders, platform, isEverywhere }: Pick<Scope, 'folders' | 'platform' | 'isEverywhere'>,
): boolean {
  if (isEverywhere) return true;
  const comparable = (text: string): string => {
    const slashed = `${text.replaceAll('\\', '/').replace(/^\/\/\?\/|\/+$/g, '')}/`;
    return platform === 'linux' ? slashed : slashed.toLowerCase();
  };
  return folders.some((folder) => comparable(path).startsWith(comparable(folder)));
}

export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => home);
}

export function homeOf({ env, home }: Machine, variable: string, ...fallback: string[]): string {
  return resolve(expandHome(env[variable] || join(home, ...fallback), home));
}

/** Where the system keeps the data of desktop programs. */
export function applicationData(machine: Machine): string {
  if (machine.platform === 'win32') return homeOf(machine, 'APPDATA', 'AppData', 'Roaming');
  if (machine.platform === 'darwin') return join(machine.home, 'Library', 'Application Support');
  return homeOf(machine, 'XDG_CONFIG_HOME', '.config');
}
