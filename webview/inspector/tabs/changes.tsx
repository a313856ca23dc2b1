import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { formatTokens, plural } from '../../../src/core/wording/quantities';
import type {
  ChangedBlocks,
  ChangesView,
  CompactionView,
  WindowSize,
} from '../../../src/core/views/inspector';
import { Icon, TextField } from '../../controls';
import { useQuery, useTrace } from '../../host';
import { Alert, Section } from '../../parts/basics';
import { BlockButton } from '../../parts/block-button';
import { useCallCount } from '../../parts/call-stepper';
import { LinkButton } from '../../parts/links';
import { useShowBlock } from '../selection';
import { LayerBar } from './layer-bar';

/** What entered and left the window since the call before, or since any other. */
export function ChangesTab(): JSX.Element {
  const { at } = useTrace();
  const callCount = useCallCount();
  const [typed, setTyped] = useState('');
  useLayoutEffect(() => setTyped(''), [at.thread]);
  const isCall = /^\d+$/.test(typed.trim()) && Number(typed) >= 1 && Number(typed) <= callCount;
  const { value: changes, error } = useQuery('changes', {
    at,
    sinceCall: isCall ? Number(typed) - 1 : at.call - 1,
  });
  return (
    <div class="changes">
      <div class="toolbar">
        Against call
        <TextField
          label="Call to compare with"
          placeholder="the one before"
          value={typed}
          onInput={setTyped}
        />
        {typed.trim() !== '' && !isCall && <span role="alert">Give a number from 1 to {callCount}.</span>}
      </div>
      <Alert error={error} />
      {changes && <Changes changes={changes} />}
    </div>
  );
}

function Changes({
  changes: { before, after, entered, left, compaction },
}: {
  changes: ChangesView;
}): JSX.Element {
  const scaleTokens = Math.max(before?.inputTokens ?? 0, after.inputTokens);
  return (
    <>
      <div class="window-sizes">
        {before && <Size size={before} scaleTokens={scaleTokens} />}
        <Size size={after} scaleTokens={scaleTokens} />
      </div>
      {compaction && <Compaction compaction={compaction} />}
      <div class="halves">
        <Blocks title="Entered" blocks={entered} />
        <Blocks title="Left" blocks={left} />
      </div>
    </>
  );
}

function Size({ size, scaleTokens }: { size: WindowSize; scaleTokens: number }): JSX.Element {
  return (
    <>
      <span>Call {size.call + 1}</span>
      <span class="figure">{formatTokens(size.inputTokens, size.basis)}</span>
      <LayerBar layers={size.layers} scaleTokens={scaleTokens} />
    </>
  );
}

function Blocks({
  title,
  blocks: { blockCount, tokens, largest },
}: {
  title: string;
  blocks: ChangedBlocks;
}): JSX.Element {
  const showBlock = useShowBlock();
  const total = `${plural(blockCount, 'block')}, ${formatTokens(tokens, 'estimated')}`;
  return (
    <Section title={title} aside={blockCount > 0 && total}>
      <ul class="rows">
        {largest.map((block) => (
          <BlockButton
            key={block.id}
            block={block}
            hasSwatch
            marksBasis={false}
            onBlock={({ id }) => showBlock(id)}
          />
        ))}
        {blockCount === 0 && <li class="note muted">Nothing.</li>}
        {blockCount > largest.length && <li class="note muted">and {blockCount - largest.length} smaller</li>}
      </ul>
    </Section>
  );
}

function Compaction({ compaction }: { compaction: CompactionView }): JSX.Element {
  const showBlock = useShowBlock();
  const { call, summaries, isSummaryReadable, constraints, files, failures } = compaction;
  return (
    <div class="compaction">
      <p>
        <Icon name="fold" /> The history was compacted before call {call + 1}.{' '}
        {!isSummaryReadable && 'Its summary cannot be read here, so what it kept is unknown. '}
        {summaries.map(({ id, tokens, basis }) => (
          <LinkButton key={id} onClick={() => showBlock(id)}>
            Show the summary ({formatTokens(tokens, basis)})
          </LinkButton>
        ))}
      </p>
      {isSummaryReadable && (
        <div class="halves">
          <Mentions
            title="Your rules"
            items={constraints.map(({ quote, isMentioned }) => [`“${quote}”`, isMentioned])}
          />
          <Mentions
            title="Files in use"
            items={files.map(({ path, wasEdited, isMentioned }) => [
              wasEdited ? `${path} (edited)` : path,
              isMentioned,
            ])}
          />
          <Mentions title="Errors still open" items={failureRows(failures, 'openError')} />
          <Mentions title="Approaches that had failed" items={failureRows(failures, 'failedApproach')} />
        </div>
      )}
    </div>
  );
}

function failureRows(
  failures: CompactionView['failures'],
  wanted: string,
): [words: string, isMentioned: boolean][] {
  return failures
    .filter(({ kind }) => kind === wanted)
    .map(({ action, error, wasRefused, tries, isMentioned }) => [
      `${action}${tries > 1 ? ` (${tries} tries)` : ''}: ${wasRefused ? 'refused' : error || 'failed'}`,
      isMentioned,
    ]);
}

function Mentions({
  title,
  items,
}: {
  title: string;
  items: [words: string, isMentioned: boolean][];
}): JSX.Element {
  const lostCount = items.filter(([, isMentioned]) => !isMentioned).length;
  return (
    <Section title={title} aside={items.length > 0 && `${lostCount} of ${items.length} no longer mentioned`}>
      <ul class="rows">
        {items.map(([words, isMentioned], index) => (
          <li key={index} class="mention" data-lost={!isMentioned}>
            <span class="severity" data-severity={isMentioned ? undefined : 'warning'}>
              <Icon name={isMentioned ? 'pass' : 'warning'} />
            </span>
            <span class="label wrapping">{words}</span>
            <span class="figure muted">{isMentioned ? 'kept' : 'dropped'}</span>
          </li>
        ))}
        {items.length === 0 && <li class="note muted">None were found before it.</li>}
      </ul>
    </Section>
  );
}
