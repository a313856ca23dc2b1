import type { Finding, InapplicableRule } from '../../core/model/finding';
import { plainText } from '../../core/basics/plain-text';
import { colors } from '../colors';
import { dimLines, estimatedUsd, PAINTS, showPath, withEnding, wrap, wrapBeside } from '../terminal';
import { LEVER_NAMES } from '../../core/model/advice';
import { commandLines } from './savings';

export function findingLines({
  severity,
  title,
  message,
  remedy,
  remedyKind,
  lever,
  apply,
  costUsd,
  rule,
  file,
  line,
}: Finding): string[] {
  const head = wrapBeside(`  ${PAINTS[severity](severity)}  `, severity.length + 4, title);
  const place = plainText(`    ${showPath(file)}:${line}`);
  const kinds = [rule, remedyKind, lever && LEVER_NAMES[lever].toLowerCase()];
  return [
    ...withEnding(head, colors.bold(estimatedUsd(costUsd))),
    ...wrap(`${message} ${remedy}`, '    '),
    ...commandLines({ apply }),
    ...withEnding([place], kinds.filter(Boolean).join(' · ')).map(colors.dim),
  ];
}

export function notApplicableLines(rules: InapplicableRule[]): string[] {
  return [...new Set(rules.map(({ reason }) => reason))].flatMap((reason) => {
    const ids = rules.filter((entry) => entry.reason === reason).map(({ rule }) => rule);
    return dimLines(`Not applicable: ${ids.join(', ')}. ${reason}`, '  ');
  });
}
