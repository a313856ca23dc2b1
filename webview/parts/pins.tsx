import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { formatTokens, plural, preview } from '../../src/core/wording/quantities';
import type { CallView, Pin } from '../../src/core/views/call';
import type { InstructionView } from '../../src/core/views/instructions';
import { originWords, saidAgainWords } from '../../src/core/wording/instructions';
import { percent } from './basics';
import { lighting } from './highlight';
import { BreachNote, InstructionActions } from './instruction-parts';
import { LinkButton } from './links';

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

/** Broken rules first, then the few buried instructions that matter. */
export function PinNotes({
  call: { pins, brokenRules, brokenRuleCount },
}: {
  call: CallView;
}): JSX.Element | null {
  const [showsAll, setShowsAll] = useState(false);
  const buried = pins.filter((pin) => !brokenRules.some((rule) => rule.quote === pin.quote));
  if (buried.length + brokenRules.length === 0) return null;
  return (
    <ul class="notes">
      {brokenRules.map((rule) => (
        <BrokenNote key={`${rule.blockId} ${rule.quote}`} rule={rule} />
      ))}
      {brokenRuleCount > brokenRules.length && (
        <li class="more">
          <span class="muted">
            The Rules tab has {plural(brokenRuleCount - brokenRules.length, 'more broken rule')}.
          </span>
        </li>
      )}
      {(showsAll ? buried : buried.slice(0, FIRST_NOTES)).map((pin) => (
        <PinNote key={`${pin.blockId} ${pin.quote}`} pin={pin} />
      ))}
      {buried.length > FIRST_NOTES && (
        <li class="more">
          <LinkButton onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `${buried.length - FIRST_NOTES} more in the middle`}
          </LinkButton>
        </li>
      )}
    </ul>
  );
}

function BrokenNote({ rule }: { rule: InstructionView }): JSX.Element {
  return (
    <li class="broken-note" {...lighting(rule.blockId)}>
      <span class="breach-mark" aria-hidden="true" />
      <div>
        <div>
          <strong>Broken{rule.breachCount > 1 && ` ${rule.breachCount} times`}:</strong> “
          {preview(rule.quote, QUOTE_CHARS)}”
        </div>
        {rule.breaches.map((breach) => (
          <BreachNote key={breach.blockId} breach={breach} />
        ))}
        <div class="muted">{saidAgainWords(rule)}</div>
        <InstructionActions instruction={rule} />
      </div>
    </li>
  );
}

function PinNote({ pin }: { pin: Pin }): JSX.Element {
  return (
    <li class="pin-note" {...lighting(pin.blockId)}>
      <span class="pin-mark" data-kind={pin.kind} aria-hidden="true" />
      <div>
        <div>“{preview(pin.quote, QUOTE_CHARS)}”</div>
        <div class="muted">
          {originWords(pin)}, {formatTokens(pin.tokensFromEnd, 'estimated')} from the end. In the middle since
          call {pin.sankAtCall + 1}. {saidAgainWords(pin)}
        </div>
        <InstructionActions instruction={pin} />
      </div>
    </li>
  );
}
