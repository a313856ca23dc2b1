import { costlyFilesOf } from '../../core/analysis/profile/costly-files';
import { lastDays } from '../../core/analysis/profile/days';
import { listsOf } from '../../core/analysis/profile/period-runs';
import { runsBehind } from '../../core/analysis/profile/runs-behind';
import { setupRowsOf } from '../../core/analysis/profile/setup-rows';
import { InputError } from '../../core/basics/input-error';
import { rankedBy } from '../../core/views/amounts';
import type { LensFacts } from '../../core/views/profile-view';
import type { ProfileApi, ScanRequest } from '../../protocol/profile';
import { connectToHost, signalOf } from '../serve/host';
import { loadSettings } from '../settings/settings-file';
import { periodRunsOf, profileViewOf, renderProfilePage, type ScannedProfile } from './profile-view';
import { readFileRules } from './rule-files';
import { RunScan } from './run-scan';
import { addTitles, namesFrom } from './shown-names';
import { clearIndex } from './summary-index';

// The process behind the editor's profile. It is apart from those for traces and prompts, so they never wait for it.

let latest: Promise<ScannedProfile> | undefined;

function scanned(): Promise<ScannedProfile> {
  return latest ?? Promise.reject(new InputError('No runs have been read yet.'));
}

async function prepare(request: ScanRequest, signal: AbortSignal): Promise<ScannedProfile> {
  const { choice, folders, editorStorage, usesIndex } = request;
  const settings = loadSettings(request.folder, request.editorSettings);
  const { runFolders } = loadSettings(folders[0], { runFolders: request.runFolders });
  const period = choice.days === null ? null : lastDays(choice.days, Date.now());
  const isEverywhere = choice.scope === 'all';
  const source =
    choice.scope === 'named' ? { paths: choice.paths } : { folders, runFolders, editorStorage, isEverywhere };
  const scan = new RunScan(source, {
    settings,
    usesIndex,
    sinceDay: period?.earlierSince,
    signal,
    isBackground: true,
  });
  const project = choice.scope === 'workspace' ? folders[0] : undefined;
  return { scan, period, showName: namesFrom(isEverywhere ? undefined : folders[0]), project };
}

function lensFactsOf(profile: ScannedProfile): LensFacts {
  const { showName } = profile;
  const runs = periodRunsOf(profile);
  const rows = setupRowsOf(listsOf(runs, 'setup'), (name) => name);
  return {
    setup: rows.map((row) => ({ ...row, path: row.name, name: showName(row.name) })),
    rules: readFileRules(runs),
    files: costlyFilesOf(runs).map((file) => ({ ...file, subject: { file: showName(file.path) } })),
  };
}

const host = connectToHost();
host.serve<ProfileApi>({
  scanRuns: async (request, token) => (await (latest = prepare(request, signalOf(token)))).scan.read(),
  profileView: async () => profileViewOf(await scanned()),
  async runsBehind({ subject, byTokens, count }) {
    const profile = await scanned();
    const shares = runsBehind(periodRunsOf(profile), subject, profile.showName);
    const isRanked = byTokens && !(subject && 'rule' in subject);
    const items = (isRanked ? rankedBy('tokens', shares) : shares).slice(0, count);
    await addTitles(items.map(({ of }) => of));
    return { items, itemCount: shares.length };
  },
  lensFacts: async () => lensFactsOf(await scanned()),
  async exportProfile({ hasText, target }) {
    const { writeExport } = await import('../export/export-trace');
    // The save dialog has asked before it names a file that exists.
    await writeExport(await renderProfilePage(await scanned(), hasText), target, true);
  },
  clearIndex,
});
host.connection.listen();
