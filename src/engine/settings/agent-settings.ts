import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, normalize } from 'pathe';
import { agentOf } from '../../core/agents';
import type { Agent } from '../../core/agents/agent';
import { readAgentSettings } from '../../core/agents/settings';
import { isOnShare } from '../../core/basics/file-name';
import type { Problem, Trace } from '../../core/model/trace';
import { attempt } from '../attempt';

/** Far more than any settings hold. */
export const MOST_SETTINGS_BYTES = 2 ** 20;
const IN_A_HOME = /^(\/home|\/Users|[a-z]:\/Users)\/[^/]+/i;

/** Adds what the settings of a run's agent say of its limits, and a note on each of their files that cannot be read. */
export function withLimitSettings(trace: Trace): Trace {
  const agent = agentOf(trace);
  const folder = agent && startFolderOf(agent, trace);
  if (!agent || isOfAnotherMachine(folder ?? '')) return trace;
  const unreadable = new Map<string, Problem>();
  const read = (file: string): string | undefined => {
    const text = readSmallFile(file);
    const message = "These settings cannot be read, or are over 1 MB, so the agent's defaults stand in.";
    if (text === undefined && existsSync(file))
      unreadable.set(file, { file, line: 1, message, isNote: true });
    return text;
  };
  const place = {
    home: normalize(homedir()),
    env: process.env,
    folders: folder ? projectFolders(folder) : [],
  };
  const { values, problems } = readAgentSettings(agent, place, read);
  return {
    ...trace,
    limitSettings: agent.limits.pickSettings(values),
    problems: [...trace.problems, ...problems, ...unreadable.values()],
  };
}

function startFolderOf({ projectPathFile }: Agent, { file, workingFolder }: Trace): string | undefined {
  const stated = projectPathFile
    ? readSmallFile(join(dirname(file), projectPathFile))?.trim()
    : workingFolder;
  const folder = normalize(stated ?? '');
  return isAbsolute(folder) && !isOnShare(folder) ? folder : undefined;
}

/** A run from a home that this machine lacks was not made with this user's settings. */
function isOfAnotherMachine(folder: string): boolean {
  const home = IN_A_HOME.exec(folder)?.[0];
  return home !== undefined && !existsSync(home);
}

/** From the repository's root down to the folder. Outside a repository, the folder alone. */
export function projectFolders(folder: string): string[] {
  const folders = [folder];
  for (let path = folder; !existsSync(join(path, '.git')); folders.unshift((path = dirname(path))))
    if (dirname(path) === path) return [folder];
  return folders;
}

export function projectRootOf(folder: string): string {
  return projectFolders(normalize(folder))[0] as string;
}

export function readSmallFile(file: string): string | undefined {
  return attempt(() => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MOST_SETTINGS_BYTES
      ? new TextDecoder().decode(readFileSync(file))
      : undefined;
  });
}
