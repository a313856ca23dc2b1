import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { CLIENT_IDS, CLIENT_NAMES, modelsOf } from '../../src/core/model/clients';
import { formatShare, formatTokens } from '../../src/core/wording/quantities';
import { clientShareWords, costWords, unknownPartWords } from '../../src/core/wording/prompts';
import type { BudgetEntry, PromptBudget } from '../../src/core/views/prompts';
import type { Basis } from '../../src/core/model/tokens';
import type { CallView } from '../../src/core/views/call';
import { Dropdown } from '../controls';
import { useQuery, useSavedState, useSend, useTrace } from '../host';
import { Alert, Section } from '../parts/basics';
import type { CachePart } from '../../src/core/wording/cache-use';
import { CacheKeys, CacheStretches } from '../parts/cache-parts';
import { caveatOf } from '../../src/core/wording/instructions';
import { FindingList } from '../parts/findings';
import { LinkButton } from '../parts/links';
import { Strip } from '../parts/window-strip';
import { Fill, Title } from './header';
import { SourceStack } from './source-stack';

const FOLDED_ROWS = 6;
const OTHER = 'other';

/** Shows a client's start-up context, or a rendered template. */
export function PromptPanel({ prompt }: { prompt: PromptBudget }): JSX.Element {
  const { trace, at } = useTrace();
  const { value: call, error } = useQuery('call', { at });
  const { client, basis, tokens, rates, isLowerBound } = prompt;
  return (
    <>
      <header>
        <Title />
        <Choices prompt={prompt} />
        {call && <Fill call={{ ...call, basis, inputTokens: tokens }} isLowerBound={isLowerBound} />}
        <div class="muted small">
          {tokens > 0 ? costWords(tokens, rates, isLowerBound) : prompt.cacheNote} {unknownPartWords(prompt)}
        </div>
      </header>
      <Alert error={error} />
      <SourceStack prompt={prompt} />
      {call && tokens > 0 && <Order call={call} prompt={prompt} />}
      <Section title="Findings">
        {trace.findings.length > 0 ? (
          <>
            <FindingList findings={trace.findings} />
            <p class="muted small">{caveatOf(trace.findings)}</p>
          </>
        ) : (
          <p class="muted">
            {prompt.untracedTokens === null
              ? 'Nothing to act on.'
              : 'None in what could be traced. The rest is unknown.'}
          </p>
        )}
      </Section>
      <Entries title="Always loaded" entries={prompt.always} prompt={prompt} />
      <Entries title={client ? 'On demand' : 'Added later'} entries={prompt.onDemand} prompt={prompt} />
      <Entries title={client ? 'Not loaded' : 'Other prompts'} entries={prompt.notLoaded} prompt={prompt} />
      <p class="muted small">≈ marks an estimate. {clientShareWords(prompt)}</p>
    </>
  );
}

function Choices({ prompt: { client, model } }: { prompt: PromptBudget }): JSX.Element {
  const send = useSend();
  const { revision } = useTrace();
  const [askedAt, setAskedAt] = useState<number>();
  const models = [...new Set([...modelsOf(client), model])].map((id): [string, string] => [id, id]);
  const chooseModel = (id: string): void => {
    if (id === '') setAskedAt(revision);
    send('choosePrompt', { model: id });
  };
  // A new key puts the list back on the model in use, also when the question is dismissed.
  const key = `${client} ${model} ${askedAt !== undefined && askedAt !== revision && askedAt}`;
  return (
    <div class="choices">
      {client && (
        <Dropdown
          label="Client"
          value={client}
          options={CLIENT_IDS.map((id) => [id, CLIENT_NAMES[id]])}
          onChange={(id) => send('choosePrompt', { client: id })}
        />
      )}
      <Dropdown
        key={key}
        label="Model"
        value={model}
        options={[...models, [OTHER, 'Other…']]}
        onChange={(id) => chooseModel(id === OTHER ? '' : id)}
      />
    </div>
  );
}

function Order({
  call,
  prompt: { stableTokens, untracedTokens, tokens, basis, partBasis, cacheNote },
}: {
  call: CallView;
  prompt: PromptBudget;
}): JSX.Element {
  const parts: CachePart[] = [
    { kind: 'read', words: 'stable prefix', tokens: stableTokens },
    {
      kind: 'plain',
      words: untracedTokens === null ? 'after it' : 'unknown from here',
      tokens: tokens - stableTokens,
    },
  ];
  return (
    <Section title="Window, in order">
      <Strip call={call} />
      <div class="cache-line" aria-hidden="true">
        <CacheStretches parts={parts} wholeTokens={tokens} />
      </div>
      <div class="cache-key muted">
        <CacheKeys parts={parts} basis={stableTokens === tokens ? basis : partBasis} />
      </div>
      <p class="muted small">{cacheNote}</p>
    </Section>
  );
}

function Entries({
  title,
  entries,
  prompt,
}: {
  title: string;
  entries: BudgetEntry[];
  prompt: PromptBudget;
}): JSX.Element | null {
  const send = useSend();
  const [isOpen, setIsOpen] = useSavedState(`show ${title}`, false);
  if (entries.length === 0) return null;
  // A count from Anthropic covers whole sources, and nothing that loads later.
  const basisOf = (label: string): Basis =>
    (entries === prompt.always ? prompt.sources.find((own) => own.label === label)?.basis : undefined) ??
    prompt.partBasis;
  const hasShares = entries === prompt.always;
  return (
    <Section title={title}>
      <ul class="rows entries">
        {entries.slice(0, isOpen ? undefined : FOLDED_ROWS).map(({ file, line, label, note, tokens }) => (
          <li key={`${file} ${label} ${line}`}>
            <button
              type="button"
              class="row"
              title={`${label}\n${note}`}
              onClick={() => send('openSource', { file, line })}
            >
              <span class="label">
                <span class="path">
                  <bdi>{label}</bdi>
                </span>
                {note && <span class="muted small">{note}</span>}
              </span>
              <span class="figure">{tokens === null ? 'unknown' : formatTokens(tokens, basisOf(label))}</span>
              {hasShares && (
                <span class="figure share muted">{tokens ? formatShare(tokens / prompt.tokens) : ''}</span>
              )}
            </button>
          </li>
        ))}
      </ul>
      {entries.length > FOLDED_ROWS && (
        <LinkButton onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? 'Show fewer' : `Show all ${entries.length}`}
        </LinkButton>
      )}
    </Section>
  );
}
