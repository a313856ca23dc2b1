import type { JSX } from 'preact';
import type { BreachView, InstructionView } from '../../src/core/views/instructions';
import { breachWords } from '../../src/core/wording/instructions';
import { useHost, useSend } from '../host';
import { CallLink, CopyLink, LinkButton, SourceLink } from './links';

/** The action that broke a rule, how it ended, and where the rule was then. */
export function BreachNote({ breach }: { breach: BreachView }): JSX.Element {
  return (
    <div class="breach">
      <code>{breach.action}</code>
      <div class="muted">
        At <CallLink at={breach.at} />, <SourceLink place={breach}>line {breach.line}</SourceLink>.{' '}
        {breachWords(breach)}
      </div>
    </div>
  );
}

export function InstructionActions({ instruction }: { instruction: InstructionView }): JSX.Element {
  const send = useSend();
  const { kind, origin, quote, restatement, ended, blockId } = instruction;
  const isTracked = origin === 'tracked';
  return (
    <div class="actions">
      {restatement && !ended && <CopyLink text={restatement}>Copy a restatement</CopyLink>}
      {blockId !== null && <SourceLink place={instruction} />}
      {useHost().isEditor && kind === 'rule' && (
        <LinkButton onClick={() => send('dismissRule', { quote, isTracked })}>
          {isTracked ? 'Stop tracking' : 'Not a rule'}
        </LinkButton>
      )}
    </div>
  );
}
