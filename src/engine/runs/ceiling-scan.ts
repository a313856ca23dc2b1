import { stat } from 'node:fs/promises';
import { ceilingOf, tallyRun, type RunTallies } from '../../core/analysis/profile/ceiling';
import type { CeilingReport } from '../../core/views/ceiling';
import { InputError } from '../../core/basics/input-error';
import type { Settings } from '../../core/model/settings';
import { RULES } from '../../core/rules/traces';
import { OpenTrace } from '../read/open-trace';
import { gapOf } from '../../core/model/quantity';

/** Of a workspace's runs, and of the runs in one file. */
export const MOST_CEILING_RUNS = 100;

interface FileTallies {
  tallies: RunTallies[];
  hasSkippedLines: boolean;
}

/** Counts errors and loops across runs, one run in memory at a time. It reads a file again only when that has changed. */
export class CeilingScan {
  private readonly known = new Map<string, FileTallies & { stamp: string }>();

  async scan(files: string[], settings: Settings): Promise<CeilingReport> {
    const withoutRules: Settings = {
      ...settings,
      rules: Object.fromEntries(RULES.map(({ id }) => [id, 'off'])),
    };
    const runs: RunTallies[] = [];
    const skipped: string[] = [];
    for (const file of new Set(files)) {
      try {
        const { tallies, hasSkippedLines } = await this.talliesOf(file, withoutRules);
        runs.push(...tallies);
        if (hasSkippedLines) skipped.push(`${file}: those of its lines that could not be read.`);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        skipped.push(error.message);
      }
    }
    return { share: ceilingOf(runs, 'share'), tokens: ceilingOf(runs, 'tokens'), skipped };
  }

  private async talliesOf(file: string, settings: Settings): Promise<FileTallies> {
    const stats = await stat(file).catch(() => undefined);
    const stamp = JSON.stringify([stats?.size, stats?.mtimeMs, settings.models]);
    const known = this.known.get(file);
    if (known?.stamp === stamp) return known;
    const tallies: RunTallies[] = [];
    let hasSkippedLines = false;
    for (let run = 1, runCount = 1; run <= Math.min(runCount, MOST_CEILING_RUNS); run++) {
      const { analysis } = await new OpenTrace(file, run).profile(settings);
      runCount = analysis.trace.runs?.titles.length ?? 1;
      tallies.push(tallyRun(analysis));
      hasSkippedLines ||= gapOf(analysis.totals.gaps, 'unread') !== undefined;
    }
    this.known.set(file, { stamp, tallies, hasSkippedLines });
    return { tallies, hasSkippedLines };
  }
}
