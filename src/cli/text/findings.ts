import colors from 'picocolors';
import type { Finding, Severity } from '../../core/model/finding';
import { estimatedUsd, plainText, showPath, wrap } from '../terminal';

const PAINTS: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  info: colors.blue,
};

export function findingLines({
  severity,
  title,
  message,
  remedy,
  costUsd,
  rule,
  file,
  line,
}: Finding): string[] {
  return [
    `  ${PAINTS[severity](severity)}  ${plainText(title)}  ${colors.bold(estimatedUsd(costUsd))}`.trimEnd(),
    ...wrap(`${message} ${remedy}`, '    '),
    colors.dim(plainText(`    ${showPath(file)}:${line}  ${rule}`)),
  ];
}
