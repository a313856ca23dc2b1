import { ceilingsOf } from '../../core/analysis/profile/ceiling';
import { gapOf } from '../../core/model/quantity';
import type { CeilingReport } from '../../core/views/ceiling';
import type { RunScan } from './run-scan';

export function ceilingReportOf(scan: RunScan): CeilingReport {
  const runs = scan.runs();
  const damaged = runs.filter(({ days }) => gapOf(days[0]?.totals.gaps ?? [], 'unread'));
  return {
    ...ceilingsOf(runs.map(({ days }) => days.map(({ tallies }) => tallies))),
    skipped: [
      ...scan.unread.map(({ message }) => message),
      ...new Set(damaged.map(({ file }) => `${file}: those of its lines that could not be read.`)),
    ],
  };
}
