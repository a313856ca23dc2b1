import type { JSX } from 'preact';
import type { StandingInstruction } from '../../../src/core/views/instructions';
import * as words from '../../../src/core/wording/instructions';
import { plural, preview, quote } from '../../../src/core/wording/quantities';
import { Icon } from '../../controls';
import { useHost, useQuery, useTrace } from '../../host';
import { lighting } from '../../parts/highlight';
import { BreachNote, InstructionActions } from '../../parts/instruction-parts';
import { CallLink } from '../../parts/links';
import { usePaging } from '../../parts/table';

const QUOTE_CHARS = 400;

/** The task and each rule given up to the selected call: whether it was broken, and where it stands. */
export function InstructionsTab(): JSX.Element | null {
  const { at } = useTrace();
  const { isEditor } = useHost();
  const { count, more } = usePaging();
  const page = useQuery('instructions', { at, count }).value;
  if (!page) return null;
  const none = isEditor
    ? 'No task or rule was found up to this call.'
    : 'This export holds no task or rule up to this call.';
  return (
    <div class="prose">
      {page.itemCount === 0 && <p>{none}</p>}
      <ul class="rows">
        {page.items.map((instruction) => (
          <Item
            key={`${instruction.blockId} ${instruction.kind} ${instruction.quote}`}
            instruction={instruction}
          />
        ))}
      </ul>
      {more(page)}
      <p class="muted footnote">
        {page.itemCount > 0 && `${words.VERDICT_MEANINGS} ${words.DISTANCE_CAVEAT} `}
        {isEditor && 'To follow any other text, select it in an editor and run Track as a Rule.'}
      </p>
    </div>
  );
}

function markOf({ verdict, standing, ended }: StandingInstruction): { icon: string; severity?: string } {
  if (verdict === 'broken') return { icon: 'error', severity: 'error' };
  if (!ended && standing.place === 'gone') return { icon: 'warning', severity: 'warning' };
  return { icon: verdict === 'kept' ? 'pass' : 'circle-large' };
}

function Item({ instruction }: { instruction: StandingInstruction }): JSX.Element {
  const { kind, heading, blockId, verdict, breaches, breachCount, givenAt, standing } = instruction;
  const { icon, severity } = markOf(instruction);
  const hasBreaches = breaches.length > 0;
  return (
    <li class="instruction" data-place={standing.place} data-verdict={verdict} {...lighting(blockId)}>
      <span class="severity" data-severity={severity}>
        <Icon name={icon} />
      </span>
      <div>
        <p>“{preview(instruction.quote, QUOTE_CHARS)}”</p>
        <p class="muted">
          {kind === 'rule' && <strong>{words.VERDICT_WORDS[verdict]}. </strong>}
          {words.originWords(instruction)}
          {heading && `, under ${quote(heading)}`}
          {blockId === null ? (
            ', which this trace does not hold'
          ) : (
            <>
              , from <CallLink at={givenAt} />
            </>
          )}
          . {!hasBreaches && <Fate instruction={instruction} />}
        </p>
        {breachCount > breaches.length && (
          <p class="muted">After {plural(breachCount - breaches.length, 'earlier action')}:</p>
        )}
        {breaches.map((breach) => (
          <BreachNote key={breach.blockId} breach={breach} />
        ))}
        {hasBreaches && (
          <p class="muted">
            <Fate instruction={instruction} />
          </p>
        )}
        <InstructionActions instruction={instruction} />
      </div>
    </li>
  );
}

/** What has become of it by the selected call. It follows the breaches, at which the rule may have stood elsewhere. */
function Fate({ instruction }: { instruction: StandingInstruction }): JSX.Element {
  const { ended, standing, summarisedAtCall, givenAt } = instruction;
  const { call } = useTrace().at;
  return (
    <>
      {words.saidAgainWords(instruction)}{' '}
      {summarisedAtCall !== null && (
        <>
          It <strong>survived compaction</strong>, in the summary before{' '}
          <CallLink at={{ thread: givenAt.thread, call: summarisedAtCall }} />.{' '}
        </>
      )}
      {ended && ended.atCall <= call
        ? words.endWords(instruction)
        : words.standingWords(standing, `At call ${call + 1}`)}
    </>
  );
}
