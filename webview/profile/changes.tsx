import type { JSX } from 'preact';
import type { WorkspaceProfile } from '../../src/core/views/profile';
import { savingWords } from '../../src/core/wording/best-changes';
import { EFFECT_CAVEAT, effectWords } from '../../src/core/wording/effects';
import { Icon } from '../controls';
import { AdviceWords } from '../parts/advice';
import { LinkButton } from '../parts/links';
import { usePage } from './host';

/** What to change, and what came of the changes that were made. */
export function Changes({
  profile: { changes, applied, totals },
}: {
  profile: WorkspaceProfile;
}): JSX.Element {
  const { host, send } = usePage();
  return (
    <>
      <ul aria-label="What to change">
        {changes.map((change) => (
          <li key={change.title}>
            <Icon name="lightbulb" /> {change.title}: saves {savingWords(change, totals)}.{' '}
            <span class="muted">
              <AdviceWords
                advice={change}
                onApply={host.isEditor ? (apply) => send('apply', apply) : undefined}
              />
            </span>
          </li>
        ))}
      </ul>
      <ul aria-label="Did it help?">
        {applied.map((effect) => (
          <li key={effect.timeMs}>
            <Icon name="history" /> {effect.day}: {effect.title}.{' '}
            <span class="muted">
              {effectWords(effect)} {!effect.hasTooFewRuns && EFFECT_CAVEAT}{' '}
            </span>
            {host.isEditor && effect === applied.at(-1) && (
              <LinkButton onClick={() => send('act', { action: 'undo' })}>Undo</LinkButton>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
