import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatTokens, preview } from '../../src/core/wording/quantities';
import type { CallView, Pin } from '../../src/core/views/call';
import { percent } from './basics';
import { lighting } from './highlight';
import { CopyLink, LinkButton, SourceLink } from './links';

const FIRST_NOTES = 2;
const QUOTE_CHARS = 110;
const MIDDLE_WORDS =
  'The middle: far from both ends of a long window. The bounds are a heuristic, and can be changed in the settings.';

/** A bracket under the middle of the window, with a mark for each instruction that lies there. */
export function PinMarks({ call: { middle, pins, inputTokens } }: { call: CallView }): JSX.Element | null {
  if (!middle) return null;
  const bracket = {
    left: percent(middle.startTokens / inputTokens),
    width: percent((middle.endTokens - middle.startTokens) / inputTokens),
  };
  return (
    <div class="pin-marks" aria-hidden="true">
      <div class="bracket muted" style={bracket} title={MIDDLE_WORDS}>
        <span>middle</span>
      </div>
      {pins.map((pin, index) => (
        <span
          key={index}
          class="pin-mark"
          data-kind={pin.kind}
          style={{ left: percent(pin.tokenOffset / inputTokens) }}
          title={pin.quote}
          {...lighting(pin.blockId)}
        />
      ))}
    </div>
  );
}

export function PinNotes({ pins }: { pins: Pin[] }): JSX.Element | null {
  const [showsAll, setShowsAll] = useState(false);
  if (pins.length === 0) return null;
  // Rules before the task, and the latest first: those are the likeliest to still matter.
  const ranked = pins.toReversed().sort((a, b) => Number(a.kind === 'task') - Number(b.kind === 'task'));
  return (
    <ul class="notes">
      {(showsAll ? ranked : ranked.slice(0, FIRST_NOTES)).map((pin) => (
        <PinNote key={`${pin.blockId} ${pin.restatement}`} pin={pin} />
      ))}
      {pins.length > FIRST_NOTES && (
        <li class="more">
          <LinkButton onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `${pins.length - FIRST_NOTES} more in the middle`}
          </LinkButton>
        </li>
      )}
    </ul>
  );
}

function PinNote({ pin }: { pin: Pin }): JSX.Element {
  return (
    <li class="pin-note" {...lighting(pin.blockId)}>
      <span class="pin-mark" data-kind={pin.kind} aria-hidden="true" />
      <div>
        <div>“{preview(pin.quote, QUOTE_CHARS)}”</div>
        <div class="muted">
          {pin.kind === 'task' ? 'The task' : 'A rule'}, {formatTokens(pin.tokensFromEnd, 'estimated')} from
          the end. Sank at call {pin.sankAtCall + 1}.
        </div>
        <div class="actions">
          <CopyLink text={pin.restatement}>Copy a restatement</CopyLink>
          <SourceLink place={pin} />
        </div>
      </div>
    </li>
  );
}
