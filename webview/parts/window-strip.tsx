import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatTokens, plural } from '../../src/core/wording/quantities';
import { LAYER_WORDS, LAYERS } from '../../src/core/model/layers';
import type { CallView, Segment } from '../../src/core/views/call';
import { useQuery, useSend } from '../host';
import { percent, Section } from './basics';
import { CacheLine } from './cache-line';
import { lightBlock, useLitBlock } from './highlight';
import { sourceOf } from './links';
import { PinMarks, PinNotes } from './pins';
import { STEP_KEYS } from './step-keys';

/** A call's blocks in the order sent, with the middle, the sunken instructions and the cache under them. */
export function WindowInOrder({ call }: { call: CallView }): JSX.Element {
  const { regime } = call;
  return (
    <Section title="Window, in order" aside={`${regime.name}: ${regime.words}`}>
      <Strip call={call} />
      <PinMarks call={call} />
      <CacheLine call={call} />
      <PinNotes call={call} />
    </Section>
  );
}

function describe({ largest, blockCount, tokens }: Segment): string {
  return blockCount > 1
    ? `${plural(blockCount, 'small block')}, ${formatTokens(tokens, 'estimated')}. Largest: ${largest.label}`
    : `${LAYER_WORDS[largest.layer].name}: ${largest.label}, ${formatTokens(tokens, largest.basis)}`;
}

export function Strip({ call: { at, segments, inputTokens, middle } }: { call: CallView }): JSX.Element {
  const send = useSend();
  const blockId = useLitBlock();
  const range = { thread: at.thread, firstCall: at.call, endCall: at.call + 1 };
  const [litBand] = useQuery('blockBands', blockId === null ? null : { ...range, blockId }).value ?? [];
  const [cursor, setCursor] = useState<number | null>(null);
  const current = cursor === null ? undefined : segments[cursor];
  const open = (segment: Segment | undefined): void =>
    segment && send('openSource', sourceOf(segment.largest));
  const point = (index: number | null): void => {
    setCursor(index);
    lightBlock(index === null ? null : (segments[index]?.largest.id ?? null));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEP_KEYS[event.key];
    if (event.key === 'Enter') open(current);
    else if (step === undefined) return;
    else point(Math.max(0, Math.min(segments.length - 1, (cursor ?? -1) + step)));
    event.preventDefault();
  };
  const span = (start: number, tokens: number): Record<string, string> => ({
    left: percent(start / inputTokens),
    width: percent(tokens / inputTokens),
  });
  const lit = current ? span(current.tokenOffset, current.tokens) : litBand && span(litBand[2], litBand[3]);
  return (
    <>
      <div class="strip-caption muted" aria-hidden="true">
        {current ? (
          <span class="label">{describe(current)}</span>
        ) : (
          <>
            <span>start</span>
            <span>end</span>
          </>
        )}
      </div>
      <div
        class="strip"
        role="slider"
        tabIndex={0}
        aria-label="Blocks in order. Enter opens a block's source."
        aria-valuemin={1}
        aria-valuemax={segments.length}
        aria-valuenow={(cursor ?? 0) + 1}
        aria-valuetext={current && describe(current)}
        onKeyDown={onKeyDown}
        onMouseLeave={() => point(null)}
        onBlur={() => point(null)}
      >
        {segments.map((segment, index) => (
          <div
            key={index}
            class={`segment ${segment.isStretch ? 'stretch' : ''}`}
            style={span(segment.tokenOffset, segment.tokens)}
            onMouseEnter={() => point(index)}
            onClick={() => open(segment)}
          >
            {segment.layers.map(({ layer, tokens }) => (
              <div
                key={layer}
                class="fill"
                data-layer={layer}
                style={{ flexGrow: tokens, order: LAYERS.indexOf(layer) }}
              />
            ))}
          </div>
        ))}
        {lit && <div class="lit-mark" style={lit} />}
        {middle && (
          <div class="middle" style={span(middle.startTokens, middle.endTokens - middle.startTokens)} />
        )}
      </div>
    </>
  );
}
