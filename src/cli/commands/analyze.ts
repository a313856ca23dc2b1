import type { Command } from 'commander';
import { buildCallView } from '../../core/report/call-view';
import { buildReport } from '../../core/report/report';
import { buildTimeline, buildTraceView } from '../../core/report/trace-view';
import { findCall, loadProfile } from '../load';
import { printJson, printLines, showPath } from '../terminal';
import { traceLines } from '../text/trace';

interface Options {
  call?: string;
  json?: boolean;
}

export function addAnalyzeCommand(program: Command): void {
  program
    .command('analyze')
    .description('show the budget stack, cache breaks and findings of a trace')
    .argument('<path>', 'a trace file')
    .option('--call <id>', 'draw this call (an id or a number) instead of the last')
    .option('--json', 'print every call as JSON')
    .action(runAnalyze);
}

async function runAnalyze(path: string, options: Options): Promise<void> {
  const { analysis, findings } = await loadProfile(path);
  if (options.json) return printJson(buildReport(analysis, findings, showPath));
  const at = findCall(analysis, options.call);
  printLines(
    traceLines(
      buildTraceView(analysis, findings),
      buildTimeline(analysis, at.thread),
      buildCallView(analysis, at),
    ),
  );
}
