import { remember } from '../../basics/remember';
import type { SetupItem, SetupKind } from '../../model/setup';
import { addTo, dearestFirst } from '../../views/amounts';
import type { SetupRow } from '../../views/profile';
import type { ShowName } from './cost-tree';
import type { SetupUse } from './run-summary';

/** Agents put a plugin's name in front of its skills and agents, and Claude Code also in front of its servers. */
const PLUGIN_PREFIXES: Partial<Record<SetupKind, RegExp>> = {
  skill: /^([^:]+):/,
  agent: /^([^:]+):/,
  server: /^plugin_([^_]+)_/,
};

export function pluginOf({ kind, name }: SetupItem): string | undefined {
  return PLUGIN_PREFIXES[kind]?.exec(name)?.[1];
}

/** Counts each run once, though it may add to a row on several days. */
class Tally {
  readonly row: SetupRow;
  private loadedRun = -1;
  private usedRun = -1;
  private sizedRun = -1;

  /** Nothing shows whether instructions were followed. A plugin's use is that of its parts, once one is seen. */
  constructor(
    { kind, name }: SetupItem,
    private readonly plugin?: Tally,
  ) {
    const usedRuns = kind === 'instructions' || kind === 'plugin' ? null : 0;
    this.row = {
      kind,
      name,
      loadedRuns: 0,
      usedRuns,
      unsizedRuns: 0,
      tokens: 0,
      costUsd: 0,
      plugin: plugin?.row.name,
    };
    if (plugin) plugin.row.usedRuns ??= 0;
  }

  add(run: number, use: SetupUse): void {
    const { row } = this;
    const { 2: tokens, 3: costUsd, 4: isUsed } = use;
    addTo(row, tokens, costUsd);
    if (this.loadedRun !== run) {
      this.loadedRun = run;
      row.loadedRuns++;
      row.unsizedRuns++;
    }
    if (tokens > 0 && this.sizedRun !== run) {
      this.sizedRun = run;
      row.unsizedRuns--;
    }
    if (isUsed && this.usedRun !== run) {
      this.usedRun = run;
      row.usedRuns = (row.usedRuns ?? 0) + 1;
    }
    this.plugin?.add(run, use);
  }
}

/** Takes the set-up of each run. The dearest row comes first. */
export function setupRowsOf(runs: SetupUse[][], showName: ShowName): SetupRow[] {
  const kinds = new Map<SetupKind, Map<string, Tally>>();
  const tallyOf = (kind: SetupKind, name: string): Tally => {
    const tallies = remember(kinds, kind, () => new Map<string, Tally>());
    let tally = tallies.get(name);
    if (tally) return tally;
    const plugin = pluginOf({ kind, name });
    tally = new Tally(
      { kind, name: showName(name) },
      plugin === undefined ? undefined : tallyOf('plugin', plugin),
    );
    tallies.set(name, tally);
    return tally;
  };
  runs.forEach((uses, run) => {
    for (const use of uses) tallyOf(use[0], use[1]).add(run, use);
  });
  return [...kinds.values()]
    .flatMap((tallies) => Array.from(tallies.values(), ({ row }) => row))
    .sort(dearestFirst);
}
