import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { describeExpiry } from '../../src/core/wording/cache-expiry';
import type { CacheExpiry, CallCache } from '../../src/core/views/cache';
import { CAUSE_NAMES, CERTAINTY_WORDS } from '../../src/core/wording/cache';
import {
  cachePartsOf,
  describeLoss,
  describeStop,
  UNKNOWN_CACHE_USE,
} from '../../src/core/wording/cache-use';
import { formatTokens, plural } from '../../src/core/wording/quantities';
import type { CallView } from '../../src/core/views/call';
import { Icon } from '../controls';
import { useSend } from '../host';
import { percent } from './basics';
import { CacheKeys, CacheStretches } from './cache-parts';
import { LinkButton, SourceLink, sourceOf } from './links';

type Break = NonNullable<CallView['cacheBreak']>;

const TICK_MS = 1000;

interface Props {
  call: CallView;
  isInCacheTab?: boolean;
  /** Further notes on the break. */
  children?: ComponentChildren;
}

/** Under the window: how far the cache was read, what was written to it, its markers, and where it broke. */
export function CacheLine({ call, isInCacheTab = false, children }: Props): JSX.Element {
  const { inputTokens, cacheBreak, cache } = call;
  const send = useSend();
  const { counts, markers, expiry } = cache;
  if (!counts) return <p class="cache-key muted">{UNKNOWN_CACHE_USE}</p>;
  const inspect = (): void => {
    send('selectTab', { tab: 'cache' });
    send('act', { action: 'inspect' });
  };
  const onInspect = isInCacheTab ? undefined : inspect;
  const parts = cachePartsOf(counts, inputTokens);
  return (
    <>
      <div class="cache-line">
        <CacheStretches parts={parts} wholeTokens={inputTokens} />
        {markers.map((marker, index) => (
          <Marker key={index} marker={marker} inputTokens={inputTokens} />
        ))}
        {cacheBreak && (
          <button
            type="button"
            class="break-mark"
            aria-label="Explain the cache break"
            title={CAUSE_NAMES[cacheBreak.cause]}
            disabled={!onInspect}
            style={{ left: percent(cacheBreak.tokenOffset / inputTokens) }}
            onClick={onInspect}
          >
            <Icon name="close" />
          </button>
        )}
      </div>
      <div class="cache-key muted">
        <CacheKeys parts={parts} basis={counts.basis} />
        {markers.length > 0 && (
          <span>
            <span class="cache-marker" /> {plural(markers.length, 'marker')}
          </span>
        )}
        {counts.basis === 'estimated' && <span>predicted, not billed</span>}
      </div>
      <ul class="notes">
        {cacheBreak && <BreakNote cacheBreak={cacheBreak} onInspect={onInspect} />}
        {children}
        {expiry && <ExpiryNote expiry={expiry} />}
      </ul>
    </>
  );
}

function Marker({
  marker,
  inputTokens,
}: {
  marker: CallCache['markers'][number];
  inputTokens: number;
}): JSX.Element {
  const { tokenOffset, ttl, isAutomatic } = marker;
  const words = `${isAutomatic ? 'Automatic cache' : 'Cache'} marker at ${formatTokens(tokenOffset, 'estimated')}, lifetime ${ttl}`;
  const style = { left: percent(tokenOffset / inputTokens) };
  return <span class="cache-marker" role="img" aria-label={words} title={words} style={style} />;
}

function BreakNote({ cacheBreak, onInspect }: { cacheBreak: Break; onInspect?: () => void }): JSX.Element {
  const { cause, certainty, evidence, change } = cacheBreak;
  const { words, block } = describeStop(cacheBreak);
  return (
    <li class="break-note">
      <span class="break-mark">
        <Icon name="close" />
      </span>
      <div>
        <div>
          {describeLoss(cacheBreak)}
          {cause !== 'unknown' && (
            <span class="muted"> · {onInspect ? certainty : CERTAINTY_WORDS[certainty]}</span>
          )}
        </div>
        <div class="muted">
          {evidence} {words} {block && <SourceLink place={sourceOf(block)}>{block.label}</SourceLink>}
        </div>
        {onInspect && change && <LinkButton onClick={onInspect}>Show the difference</LinkButton>}
      </div>
    </li>
  );
}

function ExpiryNote({ expiry }: { expiry: CacheExpiry }): JSX.Element | null {
  const [nowMs, setNowMs] = useState(Date.now);
  const words = describeExpiry(expiry, nowMs);
  const isShown = words !== null;
  useEffect(() => {
    setNowMs(Date.now());
    const timer = isShown ? setInterval(() => setNowMs(Date.now()), TICK_MS) : undefined;
    return () => clearInterval(timer);
  }, [isShown, expiry.atMs]);
  return (
    words && (
      <li class="expiry-note">
        <Icon name="watch" />
        <div>
          {words.when} <span class="muted">{words.cost}</span>
        </div>
      </li>
    )
  );
}
