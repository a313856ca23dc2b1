import { summarize } from '../core/report/summary';
import type { EngineApi } from '../protocol/engine';
import { countOffline, countWithAnthropic } from './anthropic/count-text';
import { isTrace } from './read/is-trace';
import { connectToHost, signalOf } from './serve/host';
import { OpenTrace } from './read/open-trace';
import { recordText } from './read/record-text';
import { sourceRange } from './read/source-range';
import { RunWatcher } from './runs/run-watcher';
import { ServedTraces } from './serve/served-traces';
import { loadSettings } from './settings/settings-file';

// The engine process. The extension host starts it, and it ends with the host.

const host = connectToHost();
const traces = new ServedTraces(host);
const runs = new RunWatcher(() => host.emit('runsChanged', {}));

host.serve<EngineApi>({
  isTrace: ({ file }) => isTrace(file),
  openTrace: ({ file, ...origin }, token) => traces.open(file, origin, signalOf(token)),
  closeTrace: ({ file }) => traces.close(file),
  query: ({ file, name, params }) => traces.query(file, name, params),
  summarize: async ({ file, run, folder, editorSettings }) =>
    summarize((await new OpenTrace(file, run).profile(loadSettings(folder, editorSettings))).analysis),
  exportTrace: async ({ file, choice, target }) =>
    (await import('./export/export-trace')).saveExport(traces.profileOf(file), choice, target),
  async countText({ text, access, folder, editorSettings }, token) {
    const { promptModel } = loadSettings(folder, editorSettings);
    return access
      ? countWithAnthropic(text, promptModel, access, signalOf(token))
      : countOffline(text, promptModel);
  },
  countCall: ({ file, at, access }, token) => traces.countCall(file, at, access, signalOf(token)),
  recordText: ({ file, place }) => recordText(traces.profileOf(file).analysis.trace, place),
  sourceRange: ({ file, place, isCopy }) => sourceRange(traces.profileOf(file), place, isCopy),
  listRuns: ({ runFolders, ...query }) =>
    runs.list({ ...query, runFolders: loadSettings(query.folders[0], { runFolders }).runFolders }),
  planSettings: async ({ folder, ...change }) => (await import('./apply/plan')).planSettings(change, folder),
  applySettings: async (plan) => (await import('./apply/apply')).applyPlan(plan),
  undoSettings: async ({ folder }) => (await import('./apply/apply')).undoLast(folder),
  closeRuns: () => runs.close(),
});
host.connection.listen();
