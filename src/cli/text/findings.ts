import colors from 'picocolors';
import type { Finding, InapplicableRule, Severity } from '../../core/model/finding';
import { estimatedUsd, plainText, showPath, wrap } from '../terminal';

export const PAINTS: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  info: colors.blue,
};

export function findingLines({
  severity,
  title,
  message,
  remedy,
  remedyKind,
  costUsd,
  rule,
  file,
  line,
}: Finding): string[] {
  return [
    `  ${PAINTS[severity](severity)}  ${plainText(title)}  ${colors.bold(estimatedUsd(costUsd))}`.trimEnd(),
    ...wrap(`${message} ${remedy}`, '    '),
    colors.dim(plainText(`    ${showPath(file)}:${line}  ${rule}${remedyKind ? ` · ${remedyKind}` : ''}`)),
  ];
}

export function notApplicableLines(rules: InapplicableRule[]): string[] {
  return [...new Set(rules.map(({ reason }) => reason))].flatMap((reason) => {
    const ids = rules.filter((entry) => entry.reason === reason).map(({ rule }) => rule);
    return wrap(`Not applicable: ${ids.join(', ')}. ${reason}`, '  ').map(colors.dim);
  });
}
