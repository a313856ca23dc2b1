import { caveatOf } from '../../core/wording/instructions';
import { plural } from '../../core/wording/quantities';
import { plainText } from '../../core/basics/plain-text';
import type { PromptFinding } from '../../core/views/prompts';
import type { LintResult } from '../../engine/prompts';
import { colors } from '../colors';
import { dimLines, PAINTS, wrap } from '../terminal';
import { SETTINGS_FILE_NAME } from '../../core/model/settings';

export function lintLines({ findings, problems, fileCount }: LintResult): string[] {
  const count = (severity: string): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const tally = `${plural(count('error'), 'error')}, ${plural(count('warning'), 'warning')} and ${plural(count('info'), 'note')}`;
  const uncheckedCount = problems.filter(({ isNote }) => !isNote).length;
  const caveat = caveatOf(findings);
  const summary =
    fileCount === 0 && problems.length === 0
      ? 'No prompt files were found. Name a file or a folder to check templates, source and tool lists.'
      : `${findings.length > 0 ? tally : 'No findings'} in ${plural(fileCount, 'prompt file')}.`;
  return [
    ...findings.flatMap(findingLines),
    ...(caveat ? dimLines(caveat) : []),
    ...problems.map(({ file, message, isNote }) =>
      plainText(`${isNote ? 'Note' : 'Not checked'}: ${file || '.'}: ${message}`),
    ),
    summary,
    ...(uncheckedCount > 0
      ? wrap(
          `${plural(uncheckedCount, 'file')} could not be checked, so the check fails. To leave a file out, list it under "ignore" in ${SETTINGS_FILE_NAME}.`,
        )
      : []),
  ];
}

function findingLines({ file, line, column, severity, rule, message, remedy }: PromptFinding): string[] {
  return [
    `${colors.bold(plainText(`${file}:${line}:${column}`))}  ${PAINTS[severity](severity)}  ${colors.dim(rule)}`,
    ...wrap(`${message} ${remedy}`, '  '),
    '',
  ];
}
