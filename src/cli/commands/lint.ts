import { Option, type Command } from 'commander';
import { relocated } from '../../core/views/prompts';
import { parseTokens } from '../amounts';
import { TRUST_OPTION } from '../load';
import { sarifOf } from '../sarif';
import { printJson, printLines, withShownPath, showPath } from '../terminal';
import { lintLines } from '../text/lint';
import { CHECK_FAILED_STATUS } from '../exit-status';

interface Options {
  format: 'text' | 'json' | 'sarif';
  json?: boolean;
  budget?: number;
  strict?: boolean;
  trust?: boolean;
}

export function addLintCommand(program: Command): void {
  program
    .command('lint')
    .description('check instruction files, templates and tool lists')
    .argument('[path...]', 'files or folders (default: what agents load in this folder and below)')
    .addOption(
      new Option('--format <format>', 'how to print').choices(['text', 'json', 'sarif']).default('text'),
    )
    .option('--json', 'the same as --format json')
    .option(
      '--budget <tokens>',
      "fail when a client's start-up context is larger, as in 8000 or 8k",
      parseTokens,
    )
    .option('--strict', 'fail on warnings too')
    .option(...TRUST_OPTION)
    .action(runLint);
}

async function runLint(paths: string[], options: Options): Promise<void> {
  const { lintPaths } = await import('../../engine/prompts');
  const result = await lintPaths(paths, { isTrusted: options.trust === true, startupTokens: options.budget });
  const findings = result.findings.map((finding) => relocated(finding, showPath));
  const problems = result.problems.map(withShownPath);
  const format = options.json ? 'json' : options.format;
  if (format === 'json') await printJson({ schemaVersion: 1, findings, problems });
  else if (format === 'sarif') await printJson(sarifOf({ ...result, findings, problems }));
  else printLines(lintLines({ ...result, findings, problems }));
  const fails = findings.some(
    ({ severity }) => severity === 'error' || (options.strict && severity === 'warning'),
  );
  // A file that was not checked may hold an error, or pass a budget.
  if (fails || problems.some(({ isNote }) => !isNote)) process.exitCode = CHECK_FAILED_STATUS;
}
