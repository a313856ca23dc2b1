import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatTokens, formatUsd, plural } from '../../../src/core/wording/quantities';
import type { BlockDetail as Detail } from '../../../src/core/views/inspector';
import { LAYER_WORDS } from '../../../src/core/model/layers';
import { searchPattern } from '../../../src/core/basics/search-pattern';
import { IconButton } from '../../controls';
import { useHost, useQuery, useTrace } from '../../host';
import { Alert, Swatch } from '../../parts/basics';
import { CallLink, LinkButton, SourceLink, sourceOf } from '../../parts/links';
import { useSelectedBlock } from '../selection';
import { CallOverview } from './call-overview';

/** Below this a block is mostly framing, and its density says nothing. */
const LEAST_DENSITY_BYTES = 200;
const MOST_MARKS = 500;

export function BlockDetail({ blockId, search }: { blockId: number; search: string }): JSX.Element | null {
  const { at } = useTrace();
  const [, selectBlock] = useSelectedBlock();
  const [charOffset, setCharOffset] = useState<number | null>(null);
  const { value: block, error } = useQuery('block', { at, blockId, search, charOffset });
  const frame = useRef<HTMLDivElement>(null);
  // In a narrow editor it stands under the list.
  useLayoutEffect(() => {
    frame.current?.scrollIntoView({ block: 'nearest' });
  }, [block?.id]);
  if (error) return <Alert error={error} />;
  if (!block) return block === null ? <CallOverview /> : null;
  return (
    <div class="block-detail" ref={frame}>
      <div class="title-line">
        <Swatch layer={block.layer} />
        <h2 class="label" title={block.label}>
          {block.label}
        </h2>
        <IconButton icon="close" label="Close the block" onClick={() => selectBlock(null)} />
      </div>
      <Facts block={block} />
      {block.text?.page ? (
        <Text text={block.text} search={search.trim()} onPage={setCharOffset} />
      ) : (
        <NoText />
      )}
    </div>
  );
}

function Facts({ block }: { block: Detail }): JSX.Element {
  const { thread } = useTrace().at;
  const { layer, tokens, basis, bytes, carryCostUsd, callCount, enteredAtCall, leftAtCall } = block;
  const density = bytes >= LEAST_DENSITY_BYTES && formatTokens((tokens * 1000) / bytes, basis);
  return (
    <div class="muted">
      <p>
        {LAYER_WORDS[layer].name} · {formatTokens(tokens, basis)} tokens, {basis}
        {density && ` · ${density} per KB`} · <SourceLink place={sourceOf(block)} />
      </p>
      <p>
        Entered at <CallLink at={{ thread, call: enteredAtCall }} />
        {leftAtCall === null ? (
          ' and never left'
        ) : (
          <>
            , left at <CallLink at={{ thread, call: leftAtCall }} />
          </>
        )}
        . Carried for {plural(callCount, 'call')}
        {carryCostUsd !== null && `, at ${formatUsd(carryCostUsd, 'estimated')}`}.
      </p>
    </div>
  );
}

function NoText(): JSX.Element {
  const words = useHost().isEditor
    ? 'The trace holds no text for this block.'
    : 'This export holds no text for this block.';
  return <p class="muted">{words}</p>;
}

interface TextProps {
  text: NonNullable<Detail['text']>;
  search: string;
  onPage: (charOffset: number) => void;
}

function Text({ text: { page, charOffset, totalChars }, search, onPage }: TextProps): JSX.Element {
  const pane = useRef<HTMLPreElement>(null);
  const parts = search ? page.split(searchPattern(search)) : [page];
  const endOffset = charOffset + page.length;
  useLayoutEffect(() => {
    pane.current?.scrollTo(0, (pane.current.querySelector('mark')?.offsetTop ?? 0) - 40);
  }, [page, search]);
  return (
    <>
      <pre class="block-text" ref={pane} tabIndex={0} role="region" aria-label="The block's text">
        {parts
          .slice(0, MOST_MARKS * 2)
          .map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part))}
        {parts.slice(MOST_MARKS * 2).join('')}
      </pre>
      {page.length < totalChars && (
        <div class="actions muted">
          Characters {(charOffset + 1).toLocaleString()} to {endOffset.toLocaleString()} of{' '}
          {totalChars.toLocaleString()}
          {charOffset > 0 && <LinkButton onClick={() => onPage(charOffset - 1)}>Previous</LinkButton>}
          {endOffset < totalChars && <LinkButton onClick={() => onPage(endOffset)}>Next</LinkButton>}
        </div>
      )}
    </>
  );
}
