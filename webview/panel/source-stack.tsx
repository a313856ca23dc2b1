import type { JSX } from 'preact';
import { tokensIn } from '../../src/core/basics/sums';
import { CLIENT_NAMES } from '../../src/core/model/clients';
import type { Basis } from '../../src/core/model/tokens';
import type { BudgetSource, PromptBudget } from '../../src/core/views/prompts';
import { formatShare, formatTokens } from '../../src/core/wording/quantities';
import { Icon } from '../controls';
import { useSavedState, useSend } from '../host';
import { percent, Section } from '../parts/basics';
import { LinkButton } from '../parts/links';

type Slice = Omit<BudgetSource, 'kind'> & { kind: BudgetSource['kind'] | 'client'; shade: number };

/** Neighbours of one kind differ in shade, since they share a colour. */
const SHADE_COUNT = 3;
const FOLDED_ROWS = 8;

/** A context stacked by what a person can act on. Against a whole window, it would be too thin to see. */
export function SourceStack({ prompt }: { prompt: PromptBudget }): JSX.Element | null {
  const [showsAll, setShowsAll] = useSavedState('show sources', false);
  const slices = slicesOf(prompt);
  const wholeTokens = tokensIn(slices);
  if (wholeTokens === 0) return null;
  const description = slices
    .map(({ label, tokens, basis }) => `${label} ${formatTokens(tokens, basis)}`)
    .join(', ');
  return (
    <Section
      title="Budget"
      aside={prompt.clientShare && `${formatTokens(wholeTokens, 'estimated')} with the client's own`}
    >
      <div class="source-stack" role="img" aria-label={`Tokens by source: ${description}`}>
        {slices.map((slice) => (
          <span
            key={slice.label}
            {...paintOf(slice)}
            title={slice.label}
            style={{ width: percent(slice.tokens / wholeTokens) }}
          />
        ))}
      </div>
      <ul class="rows">
        {slices.slice(0, showsAll ? undefined : FOLDED_ROWS).map((slice) => (
          <SliceRow key={slice.label} slice={slice} wholeTokens={wholeTokens} partBasis={prompt.partBasis} />
        ))}
      </ul>
      {slices.length > FOLDED_ROWS && (
        <LinkButton onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${slices.length}`}
        </LinkButton>
      )}
    </Section>
  );
}

/** The largest first. */
function slicesOf({ client, clientShare, sources }: PromptBudget): Slice[] {
  const slices: Omit<Slice, 'shade'>[] = [...sources];
  if (client && clientShare) {
    const label = `${CLIENT_NAMES[client]}'s prompt and tools`;
    const largest = [{ ...clientShare, line: 1, label: 'In its newest run here', note: '' }];
    slices.push({
      ...clientShare,
      kind: 'client',
      layer: 'unrecorded',
      label,
      basis: 'estimated',
      line: 1,
      largest,
    });
  }
  const seen = new Map<string, number>();
  return slices
    .sort((a, b) => b.tokens - a.tokens)
    .map((slice) => {
      const count = seen.get(slice.kind) ?? 0;
      seen.set(slice.kind, count + 1);
      return { ...slice, shade: count % SHADE_COUNT };
    });
}

/** What is of one layer has that layer's colour. Skills and agents are told apart from the files. */
function paintOf({ kind, layer, shade }: Slice, className = ''): Record<string, string> {
  return {
    class: `fill ${className}`,
    'data-layer': layer,
    'data-source': kind,
    'data-shade': kind === 'prompt' ? '0' : String(shade),
  };
}

function SliceRow({
  slice,
  wholeTokens,
  partBasis,
}: {
  slice: Slice;
  wholeTokens: number;
  partBasis: Basis;
}): JSX.Element {
  const send = useSend();
  const { label, tokens, basis, largest } = slice;
  const [isOpen, setIsOpen] = useSavedState(`open ${label}`, false);
  return (
    <li>
      <button
        type="button"
        class="row layer-row"
        aria-expanded={isOpen}
        title={label}
        onClick={() => setIsOpen(!isOpen)}
      >
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
        <span {...paintOf(slice, 'swatch')} aria-hidden="true" />
        <span class="label">{label}</span>
        <span class="figure">{formatTokens(tokens, basis)}</span>
        <span class="figure share muted">{formatShare(tokens / wholeTokens)}</span>
      </button>
      {isOpen && (
        <ul class="rows nested">
          {largest.map(({ file, line, ...part }, index) => (
            <li key={index}>
              <button
                type="button"
                class="row"
                title={part.label}
                onClick={() => send('openSource', { file, line })}
              >
                <span class="label">{part.label}</span>
                <span class="figure">
                  {formatTokens(part.tokens ?? 0, slice.kind === 'client' ? basis : partBasis)}
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}
