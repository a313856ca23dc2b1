import type { OutputUse } from '../views/summary';
import { formatShare, plural, withCommas } from './quantities';

export function outputUseWords({ share, judgedCount, resultCount }: OutputUse): string {
  const sample = judgedCount < resultCount ? `${withCommas(judgedCount)} of ` : '';
  return (
    `Tool output that was later used: ${formatShare(share, 'estimated')} of the tokens in ${sample}${plural(resultCount, 'result')}. ` +
    'A result counts whole once a later reply or call names its file or takes up its words.'
  );
}
