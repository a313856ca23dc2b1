import type { Finding, InapplicableRule } from '../../core/model/finding';
import { plainText } from '../../core/basics/plain-text';
import { colors } from '../colors';
import { estimatedUsd, PAINTS, showPath, wrap } from '../terminal';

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
