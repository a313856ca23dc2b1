import type { JSX } from 'preact';
import type { Advice } from '../../src/core/model/advice';
import type { AgentAdjustment } from '../../src/core/model/policy';
import { commandOf } from '../../src/core/wording/adjustments';
import { leverWords } from '../../src/core/wording/best-changes';
import { useHost, useSend } from '../host';
import { LinkButton } from './links';

interface Props {
  advice: Partial<Advice>;
}

/** Who can act, and how. Where there is no editor to apply a setting, it gives the command that does. */
export function AdviceWords({
  advice,
  onApply,
}: Props & { onApply?: (apply: AgentAdjustment) => void }): JSX.Element {
  const { lever, remedy, apply } = advice;
  return (
    <span class="advice">
      {lever && <strong>{leverWords({ ...advice, lever })}. </strong>}
      {remedy}{' '}
      {apply &&
        (onApply ? (
          <LinkButton onClick={() => onApply(apply)}>Apply…</LinkButton>
        ) : (
          <code>{commandOf(apply)}</code>
        ))}
    </span>
  );
}

/** The same, in a view of one run. */
export function RunAdvice({ advice }: Props): JSX.Element {
  const send = useSend();
  return (
    <AdviceWords advice={advice} onApply={useHost().isEditor ? (apply) => send('apply', apply) : undefined} />
  );
}
