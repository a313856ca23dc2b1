import { lastDays } from '../../src/core/analysis/profile/days';
import { buildProfile } from '../../src/core/analysis/profile/workspace-profile';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { RunScan } from '../../src/engine/profile/run-scan';
import { scratch } from './files';

export async function scanOf(paths, options = {}) {
  const scan = new RunScan({ paths }, { settings: DEFAULT_SETTINGS, usesIndex: false, ...options });
  await scan.read();
  return scan;
}

/** The profile of made-up sessions, each in a file of its own. */
export async function profileOfSessions(sessions, days) {
  const files = sessions.map((session, n) => [`run${n}.jsonl`, session.records ?? session]);
  const scan = await scanOf([scratch(Object.fromEntries(files))]);
  return buildProfile(scan.runs(), days ? lastDays(days, Date.now()) : null, (name) => name);
}

export const nodeAt = (tree, ...path) =>
  path.reduce((node, name) => node?.children?.find((child) => child.name === name), tree);
