import { shortened, type ShowName } from '../../core/analysis/profile/cost-tree';
import { isInPeriod } from '../../core/analysis/profile/days';
import { runsOnDays, type PeriodRun } from '../../core/analysis/profile/period-runs';
import { buildProfile } from '../../core/analysis/profile/workspace-profile';
import { withoutNames } from '../../core/report/export/private-profile';
import { largestByEither } from '../../core/views/amounts';
import type { Period, WorkspaceProfile } from '../../core/views/profile';
import type { ProfileView } from '../../core/views/profile-view';
import { fileNameOf } from '../../core/basics/file-name';
import { renderPage } from '../export/export-page';
import { readFileRules } from './rule-files';
import type { RunScan } from './run-scan';
import { addTitles } from './shown-names';
import { appliedIn } from '../apply/history';

/** For each measure. */
const MOST_SHOWN_RUNS = 20;

export interface ScannedProfile {
  scan: RunScan;
  period: Period | null;
  showName: ShowName;
  /** The project whose runs these are. Undefined where they are of several, or were named. */
  project?: string;
}

export function periodRunsOf({ scan, period }: ScannedProfile): PeriodRun[] {
  return runsOnDays(scan.runs(), (day) => isInPeriod(day, period));
}

export async function profileViewOf(scanned: ScannedProfile): Promise<ProfileView> {
  const { scan, period, showName, project } = scanned;
  const profile = shownProfileOf(buildProfile(scan.runs(), period, showName, appliedIn(project)));
  await addTitles(profile.requests.dearest.map(({ of }) => of));
  const isEmpty = !scan.hasRuns && !scan.hasOlderFiles;
  return {
    profile,
    rules: readFileRules(periodRunsOf(scanned)),
    doneFiles: scan.doneCount,
    fileCount: scan.files.length,
    unread: scan.unread,
    searched: isEmpty ? scan.searched : [],
  };
}

/** Without `hasText` it holds no title and no path. */
export async function renderProfilePage(scanned: ScannedProfile, hasText: boolean): Promise<string> {
  const { scan, period, showName, project } = scanned;
  const profile = shownProfileOf(
    hasText
      ? buildProfile(scan.runs(), period, showName, appliedIn(project))
      : withoutCommands(buildProfile(withoutNames(scan.runs()), period, showName)),
  );
  if (hasText) await addTitles([...profile.runs, ...profile.requests.dearest.map(({ of }) => of)]);
  // Where a trace lay on its owner's disk is no part of an export, and a reason may quote the file.
  const unread = scan.unread.map(({ file }, index) => {
    const name = hasText ? fileNameOf(file) : `File ${index + 1}`;
    return { file: name, message: `${name}: it could not be read.` };
  });
  const rules = hasText
    ? readFileRules(periodRunsOf(scanned)).map((rule) => ({ ...rule, path: showName(rule.path) }))
    : [];
  const view: ProfileView = {
    rules,
    profile,
    doneFiles: scan.doneCount,
    fileCount: scan.doneCount,
    unread,
    searched: [],
  };
  return renderPage(view, fileNameOf, 'profile');
}

/** A command that holds numbers in place of names would turn nothing off. */
function withoutCommands(profile: WorkspaceProfile): WorkspaceProfile {
  return { ...profile, changes: profile.changes.map((change) => ({ ...change, apply: undefined })) };
}

function shownProfileOf(profile: WorkspaceProfile): WorkspaceProfile {
  const dearest = largestByEither(profile.runs, MOST_SHOWN_RUNS);
  return { ...profile, runs: [...dearest], tree: shortened(profile.tree) };
}
