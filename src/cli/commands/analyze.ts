import type { Command } from 'commander';
import { summarizeCache } from '../../core/analysis/cache/summary';
import { buildCacheDiff } from '../../core/report/cache-diff';
import { buildCallView, factsAt } from '../../core/report/call-view';
import { checkLimits, type Limits } from '../../core/report/limits';
import type { Profile } from '../../core/report/profile';
import { buildReport } from '../../core/report/report';
import { buildTimeline, buildTraceView } from '../../core/report/trace-view';
import { addExportOptions, writeExports, type ExportOptions } from '../export';
import { EXACT_HELP, loadCountedProfile } from '../exact';
import { addLimitOptions, reportLimits } from '../limits';
import { findCall, loadProfile, runOption } from '../load';
import { printJson, printLines, showPath } from '../terminal';
import { traceLines } from '../text/trace';

interface Options extends Limits, ExportOptions {
  call?: string;
  exact?: boolean;
  run?: number;
  json?: boolean;
}

export function addAnalyzeCommand(program: Command): void {
  const command = program
    .command('analyze')
    .description('show the budget stack, cache breaks and findings of a trace')
    .argument('<path>', 'a trace file')
    .option('--call <id>', 'draw this call (an id or a number) instead of the last')
    .option('--exact', `for a request without a bill: ${EXACT_HELP}`)
    .addOption(runOption())
    .option('--json', 'print every call as JSON')
    .action(runAnalyze);
  addExportOptions(command);
  addLimitOptions(command);
}

async function runAnalyze(path: string, options: Options): Promise<void> {
  const profile = await (options.exact ? loadCountedProfile(path, options.call, options.run) : loadProfile(path, options.run));
  const { analysis, findings } = profile;
  const limits = checkLimits(analysis, options);
  if (await writeExports(profile, options)) return reportLimits(limits);
  if (options.json)
    printJson({
      ...buildReport(analysis, findings, showPath),
      runs: analysis.trace.runs,
      ...(limits.length > 0 && { limits }),
    });
  else await printTrace(profile, options);
  reportLimits(limits);
}

async function printTrace(profile: Profile, options: Options): Promise<void> {
  const { analysis, findings } = profile;
  const at = findCall(analysis, options.call);
  printLines(
    traceLines(
      buildTraceView(analysis, findings),
      buildTimeline(analysis, at.thread),
      buildCallView(analysis, at),
      { summary: summarizeCache(analysis), diff: await buildCacheDiff(profile, factsAt(analysis, at)) },
    ),
  );
}
