import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { fileNameOf } from '../../src/core/basics/file-name';
import { rankedBy } from '../../src/core/views/amounts';
import type { Page } from '../../src/core/views/inspector';
import type { ProfileRun, RunPlace, RunShare, WorkspaceProfile } from '../../src/core/views/profile';
import { outcomeWords, setupCostWords, subjectWords } from '../../src/core/wording/profile';
import { formatQuantity, plural } from '../../src/core/wording/quantities';
import { messageOf } from '../../src/protocol/rpc';
import { IconButton } from '../controls';
import type { Answer } from '../host';
import { Alert, Section } from '../parts/basics';
import { LinkButton } from '../parts/links';
import { usePage } from './host';

const PAGE_RUNS = 15;

/** The runs behind what is selected, or else the dearest. An export has only those. */
export function RunList({ profile }: { profile: WorkspaceProfile }): JSX.Element {
  const { host, measure, subject: selected, select } = usePage();
  const subject = host.isEditor ? selected : null;
  const key = JSON.stringify(subject);
  const [paging, setPaging] = useState({ key, count: PAGE_RUNS });
  const count = paging.key === key ? paging.count : PAGE_RUNS;
  const { value: page, error } = useRuns(profile, key, count);
  const box = useRef<HTMLElement>(null);
  // In one column, the list may be far from what was clicked.
  useLayoutEffect(() => {
    if (subject) box.current?.querySelector('h2')?.scrollIntoView({ block: 'nearest' });
  }, [key]);
  const amountOf = (share: RunShare): string =>
    subject && !('rule' in subject)
      ? setupCostWords({ ...share, unsizedRuns: 0 }, measure)
      : formatQuantity(share.of.marked[measure]);
  return (
    <aside class="profile-runs" ref={box}>
      <Section
        title={subject ? 'Runs behind it' : 'Dearest runs'}
        aside={page && plural(page.itemCount, 'run')}
      >
        {subject && (
          <p class="title-line">
            <strong class="label wrapping">{subjectWords(subject)}</strong>
            <IconButton icon="close" label="Back to the dearest runs" onClick={() => select(null)} />
          </p>
        )}
        <Alert error={error} />
        <ul>
          {page?.items.map((share) => (
            <li key={`${share.of.file} ${share.of.run}`} class="run">
              <span class="label">
                <RunLink run={share.of} place={share.place} />
              </span>
              <span class="figure">{amountOf(share)}</span>
              <span class="muted small label">
                {[share.of.lastDay, share.of.agentName, plural(share.of.calls, 'call'), outcomeWords(share)]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </li>
          ))}
        </ul>
        {host.isEditor && page && page.items.length < page.itemCount && (
          <LinkButton onClick={() => setPaging({ key, count: count * 2 })}>Show more</LinkButton>
        )}
      </Section>
    </aside>
  );
}

export function RunLink({ run, place }: { run: ProfileRun; place: RunPlace | undefined }): JSX.Element {
  const { host, send } = usePage();
  const title = run.title ?? `${fileNameOf(run.file)}${run.run > 1 ? `, run ${run.run}` : ''}`;
  if (!host.isEditor) return <span>{title}</span>;
  return (
    <LinkButton onClick={() => send('openRun', { file: run.file, run: run.run, place })}>{title}</LinkButton>
  );
}

/** An answer stays while more runs are read, and goes as soon as the subject changes. */
function useRuns(profile: WorkspaceProfile, key: string, count: number): Answer<Page<RunShare>> {
  const { host, measure, subject } = usePage();
  const [answer, setAnswer] = useState<Answer<Page<RunShare>> & { key?: string }>({});
  useLayoutEffect(() => {
    if (!host.isEditor) return;
    let isWanted = true;
    host.request('runsBehind', { subject, byTokens: measure === 'tokens', count }).then(
      (value) => isWanted && setAnswer({ key, value }),
      (error: unknown) => isWanted && setAnswer({ key, error: messageOf(error) }),
    );
    return () => void (isWanted = false);
  }, [profile, key, measure, count]);
  if (host.isEditor) return answer.key === key ? answer : {};
  const items = profile.runs.map((of) => ({ of, tokens: of.tokens, costUsd: of.costUsd ?? 0 }));
  return { value: { items: rankedBy(measure, items).slice(0, count), itemCount: profile.runCount } };
}
