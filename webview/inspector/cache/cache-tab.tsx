import type { JSX } from 'preact';
import type { CacheOverview } from '../../../src/core/views/cache';
import { remedyOf } from '../../../src/core/wording/cache';
import { formatShare } from '../../../src/core/wording/quantities';
import type { CallView } from '../../../src/core/views/call';
import { Icon } from '../../controls';
import { useQuery, useSend, useTrace } from '../../host';
import { Alert, Section } from '../../parts/basics';
import { CacheLine } from '../../parts/cache-line';
import { LinkButton } from '../../parts/links';
import './cache.css';
import { RequestDiff } from './request-diff';
import { RunEconomy } from './run-economy';

/** The selected call's use of the cache and its break, beside what the cache did for the whole run. */
export function CacheTab(): JSX.Element {
  const { at } = useTrace();
  const { value: call, error } = useQuery('call', { at });
  const overview = useQuery('cacheOverview', { thread: at.thread }).value;
  return (
    <div class="split cache-tab">
      <div class="cache-column">
        <Alert error={error} />
        {call && <SelectedCall call={call} breaks={overview?.breaks ?? []} />}
      </div>
      {overview && <RunEconomy overview={overview} />}
    </div>
  );
}

function SelectedCall({ call, breaks }: { call: CallView; breaks: CacheOverview['breaks'] }): JSX.Element {
  const { at, cacheBreak, inputTokens } = call;
  const { counts } = call.cache;
  const { value: diff, error } = useQuery('cacheDiff', cacheBreak?.change ? { at } : null);
  // The last answer stays while the next is on its way, and may be of another call.
  const ownDiff = diff?.after.call === at.call ? diff : null;
  const hitRate =
    counts && inputTokens > 0 && ` · ${formatShare(counts.readTokens / inputTokens, counts.basis)} read`;
  return (
    <Section title={`Call ${at.call + 1}${hitRate || ''}`} aside={<BreakLinks breaks={breaks} />}>
      <CacheLine call={call} isInCacheTab>
        {cacheBreak && (
          <li class="cache-remedy">
            <Icon name="lightbulb" />
            <span>{remedyOf(cacheBreak, ownDiff?.kind)}</span>
          </li>
        )}
      </CacheLine>
      {!cacheBreak && counts && at.call > 0 && (
        <p class="muted cache-quiet">The cache did not break at this call.</p>
      )}
      <Alert error={error} />
      {ownDiff && <RequestDiff diff={ownDiff} />}
    </Section>
  );
}

function BreakLinks({ breaks }: { breaks: CacheOverview['breaks'] }): JSX.Element {
  const send = useSend();
  const { at } = useTrace();
  const targets = [
    { words: 'Previous break', target: breaks.findLast(({ call }) => call < at.call) },
    { words: 'Next break', target: breaks.find(({ call }) => call > at.call) },
  ];
  return (
    <span class="break-links">
      {targets.map(
        ({ words, target }) =>
          target && (
            <LinkButton
              key={words}
              onClick={() => send('selectCall', { thread: at.thread, call: target.call })}
            >
              {words}
            </LinkButton>
          ),
      )}
    </span>
  );
}
