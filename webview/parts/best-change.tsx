import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { leverWords, savingWords } from '../../src/core/wording/best-changes';
import { REPLAY_CAVEAT, type Saving } from '../../src/core/views/replay';
import { ask, useHost, useSend, useTrace } from '../host';
import { LinkButton } from './links';

/** The search replays the run several times, so it waits for the pictures, and for a pause in a live run. */
const QUIET_MS = 400;

/** Undefined until the first answer. */
export function useSavings(): Saving[] | undefined {
  const host = useHost();
  const { revision } = useTrace();
  const [savings, setSavings] = useState<Saving[]>();
  useEffect(() => {
    let isWanted = true;
    const settle = (found: Saving[]): void => {
      if (isWanted) setSavings(found);
    };
    const search = (): void => void ask(host, 'savings', {}).then(settle, () => settle([]));
    const timer = setTimeout(search, QUIET_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [host, revision]);
  return savings;
}

/** The best change that the run's user can make, of the findings and the replays. It leads to the finding, or to its replay. */
export function BestChange({ isInInspector = false }: { isInInspector?: boolean }): JSX.Element | null {
  const send = useSend();
  const { totals } = useTrace().trace;
  const { isEditor } = useHost();
  const savings = useSavings();
  const best = savings?.[0];
  // The line is there from the start, so that nothing under it moves when the answer comes.
  if (!best) return savings && !isInInspector ? null : <p class="best-change" aria-busy={!savings} />;
  const { apply } = best;
  const show = (): void => {
    if (best.at) send('selectCall', best.at);
    send('selectTab', { tab: best.policy ? 'what-if' : 'findings', offeredPolicy: best.policy });
    if (!isInInspector) send('act', { action: 'inspect' });
  };
  return (
    <p
      class="best-change"
      title={`${leverWords(best)}. ${best.remedy}${best.policy ? ` ${REPLAY_CAVEAT}` : ''}`}
    >
      <span>
        {best.isTradeOff ? 'Giving up context' : 'Try first,'} saves {savingWords(best, totals)}:
      </span>{' '}
      <LinkButton onClick={show}>{best.title}</LinkButton>
      {isEditor && apply && (
        <span>
          {' '}
          · <LinkButton onClick={() => send('apply', apply)}>Apply…</LinkButton>
        </span>
      )}
    </p>
  );
}
