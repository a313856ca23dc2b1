import type { JSX } from 'preact';
import { aboutTokens, plural, preview } from '../../../src/core/wording/quantities';
import type { InstructionView } from '../../../src/core/views/inspector';
import { Icon } from '../../controls';
import { useHost, useQuery, useTrace } from '../../host';
import { lighting } from '../../parts/highlight';
import { CallLink, CopyLink, LinkButton } from '../../parts/links';
import { useShowBlock } from '../selection';
import { usePaging } from './table';

const QUOTE_CHARS = 240;

type Standing = InstructionView['standing'];

const PLACES: Record<Standing['place'], { words: string; icon: string; severity?: string }> = {
  short: { words: 'In the window', icon: 'pass' },
  start: { words: 'Near the start', icon: 'pass' },
  end: { words: 'Near the end', icon: 'pass' },
  middle: { words: 'In the middle', icon: 'warning', severity: 'warning' },
  gone: { words: 'Not in the window', icon: 'error', severity: 'error' },
  unknown: { words: 'Unknown', icon: 'question' },
};

/** Where the task and each rule stand at the selected call, and whether they survived compaction. */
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
        Rules are found by their English wording, such as “never” or “don't”, and a repeat by the words that
        it shares. To look for any other text, search in the Blocks tab.
      </p>
    </div>
  );
}

function Item({ instruction }: { instruction: InstructionView }): JSX.Element {
  const { thread } = useTrace().at;
  const showBlock = useShowBlock();
  const {
    kind,
    quote,
    blockId,
    isFromFile,
    givenAtCall,
    repeatCount,
    summarisedAtCall,
    restatement,
    standing,
  } = instruction;
  const { words, icon, severity } = PLACES[standing.place];
  const origin =
    kind === 'task'
      ? 'The task, given'
      : isFromFile
        ? 'A rule in an instruction file, loaded'
        : 'A rule, given';
  return (
    <li class="instruction" data-place={standing.place} {...lighting(blockId)}>
      <span class="severity" data-severity={severity}>
        <Icon name={icon} />
      </span>
      <div>
        <p>“{preview(quote, QUOTE_CHARS)}”</p>
        <p class="muted">
          <strong>{words}</strong>: <Whereabouts standing={standing} /> {origin} at{' '}
          <CallLink at={{ thread, call: givenAtCall }} />
          {repeatCount > 0 && summarisedAtCall === null && ` and repeated ${plural(repeatCount, 'time')}`}.
          {summarisedAtCall !== null && (
            <>
              {' '}
              It <strong>survived compaction</strong>, in the summary before{' '}
              <CallLink at={{ thread, call: summarisedAtCall }} />.
            </>
          )}
        </p>
        <div class="actions">
          {severity && <CopyLink text={restatement}>Copy a restatement</CopyLink>}
          <LinkButton onClick={() => showBlock(blockId)}>Show its block</LinkButton>
        </div>
      </div>
    </li>
  );
}

function Whereabouts({ standing }: { standing: Standing }): JSX.Element {
  const { thread } = useTrace().at;
  if ('leftAtCall' in standing) {
    const call = <CallLink at={{ thread, call: standing.leftAtCall }} />;
    if (standing.place === 'unknown') return <>the summary before {call} cannot be read.</>;
    return standing.isByCompaction ? (
      <>the summary before {call} does not mention it.</>
    ) : (
      <>it left at {call}.</>
    );
  }
  const distance = `${aboutTokens(standing.tokensFromEnd)} from the end`;
  if (standing.place !== 'middle') return <>{distance}.</>;
  return (
    <>
      {distance}; it sank at <CallLink at={{ thread, call: standing.sankAtCall }} />.
    </>
  );
}
