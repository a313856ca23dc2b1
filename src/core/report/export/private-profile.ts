import type { Leaf, SetupUse, SummarizedRun } from '../../analysis/profile/run-summary';
import { pluginOf } from '../../analysis/profile/setup-rows';
import { knownEffectOf } from '../../agents/tools';
import { remember } from '../../basics/remember';
import type { Gap } from '../../model/quantity';
import type { SetupItem } from '../../model/setup';
import { publicModelId } from '../../providers/listings';
import { SETUP_NOUNS } from '../../wording/profile';

/**
 * The same runs for an export without text. As in that of one run, the names of tools and servers stay. Every file,
 * command, skill, agent and plugin becomes a number.
 */
export function withoutNames(runs: SummarizedRun[]): SummarizedRun[] {
  const aliases = new Aliases();
  const known = new Map<string, string>();
  const setupOf = ([kind, name, ...rest]: SetupUse): SetupUse => {
    const alias = aliases.ofItem({ kind, name });
    known.set(name, alias);
    return [kind, alias, ...rest];
  };
  const setups = new Map(runs.flatMap(({ days }) => days.map((day) => [day, day.setup.map(setupOf)])));
  const leafOf = ([part, group, name, ...rest]: Leaf): Leaf => {
    const noun = name.includes('/') ? 'file' : knownEffectOf(group) === 'run' ? 'command' : 'name';
    return [part, group, name && (known.get(name) ?? aliases.of(noun, name)), ...rest];
  };
  return runs.map((run) => ({
    ...run,
    file: aliases.of('run', run.file),
    folder: '',
    days: run.days.map((day) => ({
      ...day,
      totals: { ...day.totals, gaps: day.totals.gaps.map(withPublicModels) },
      leaves: day.leaves.map(leafOf),
      setup: setups.get(day) ?? [],
    })),
  }));
}

function withPublicModels(gap: Gap): Gap {
  return gap.kind === 'unpriced' ? { ...gap, models: gap.models.map(publicModelId) } : gap;
}

class Aliases {
  private readonly nouns = new Map<string, Map<string, string>>();

  of(noun: string, name: string): string {
    const names = remember(this.nouns, noun, () => new Map<string, string>());
    return remember(names, name, () => `${noun} ${names.size + 1}`);
  }

  /** The parts of a plugin still show that they belong together. */
  ofItem(item: SetupItem): string {
    if (item.kind === 'tool' || item.kind === 'server') return item.name;
    const plugin = pluginOf(item);
    return `${plugin ? `${this.of('plugin', plugin)}:` : ''}${this.of(SETUP_NOUNS[item.kind], item.name)}`;
  }
}
