import { AGENTS } from '../../agents';
import { basename } from 'pathe';
import { analyze } from '../../analysis/analyze';
import { formatTokens } from '../../wording/quantities';
import type { BudgetEntry, InputRates, PromptBudget, PromptFinding } from '../../views/prompts';
import { tokensIn } from '../../basics/sums';
import type { Load } from '../../prompts/clients/load';
import { entryAt, promptContext, traceOf, type Context, type Item } from '../../prompts/context';
import { sizeOf, withCounts, type Counts } from '../../prompts/counts';
import { isWithin } from '../../prompts/disk';
import type { Document, Located } from '../../prompts/document';
import { largestSections } from '../../prompts/largest-sections';
import type { Prompt } from '../../prompts/pieces';
import {
  changingSlots,
  firstUntraced,
  leastCachedTokens,
  PACE_WORDS,
  tokensBefore,
} from '../../prompts/prefix';
import { Sizer } from '../../prompts/sizer';
import { startUpContext } from '../../prompts/start-up';
import { documentsOf, modelOf, startFolderOf, type Survey } from '../../prompts/survey';
import { Catalogue } from '../../providers/catalogue';
import { traitsOf } from '../../providers/models';
import type { Profile } from '../profile';
import { clientShareOf, sourcesOf, type FirstCall } from './prompt-sources';

export interface PromptProfile extends Profile {
  budget: PromptBudget;
  items: Item[];
  /** All that it names. */
  files: string[];
}

export interface ProfileOptions {
  /** The file or folder that the user asked about. */
  file: string;
  model: string | undefined;
  /** Of the whole survey. */
  findings: PromptFinding[];
  /** The first call of the client's newest run here. */
  firstCall?: FirstCall;
}

/** A start-up context or a prompt, as a trace of one call with its budget. */
export async function profilePrompt(
  survey: Survey,
  shown: Load | Prompt,
  options: ProfileOptions,
): Promise<PromptProfile> {
  const { workspace } = survey;
  const { settings, counts } = workspace;
  const sizer = await Sizer.exact(options.model ?? modelOf(workspace, shown));
  const catalogue = new Catalogue(settings.models);
  const windowTokens = windowTokensOf(shown, sizer.model, catalogue);
  const context =
    'client' in shown
      ? startUpContext(shown, survey.scan, sizer, windowTokens)
      : promptContext(
          shown,
          survey.prompts.get(shown.document)?.filter((other) => other !== shown) ?? [],
          sizer,
        );
  const items = withCounts(context.items, sizer, counts);
  const documents =
    'client' in shown ? documentsOf(shown) : [shown, ...shown.pieces].map(({ document }) => document);
  const ownFiles = new Set(documents.map(({ file }) => file));
  const budget = budgetOf(shown, context, sizer, counts);
  return {
    analysis: analyze(traceOf({ ...context, items }, options.file, sizer, windowTokens), settings),
    findings: options.findings.filter(({ file }) => ownFiles.has(file)),
    textsOf: async (blocks) => new Map(blocks.map((block) => [block, block.text ?? ''])),
    files: [...new Set([options.file, ...ownFiles, ...context.onDemand.map(({ file }) => file)])],
    items,
    budget: {
      ...budget,
      isLowerBound: budget.always.some(({ tokens }) => tokens === null),
      rates: inputRatesOf(catalogue, sizer.model),
      clientShare: options.firstCall ? clientShareOf(options.firstCall, items) : null,
    },
  };
}

function budgetOf(
  shown: Load | Prompt,
  context: Context,
  sizer: Sizer,
  counts: Counts,
): Omit<PromptBudget, 'isLowerBound' | 'rates' | 'clientShare'> {
  const { items, onDemand, notLoaded } = context;
  const size = sizeOf(items, sizer, counts);
  const sources = sourcesOf(items, sizer, counts);
  const scaled = (tokens: number): number => Math.round((tokens * size.tokens) / (tokensIn(items) || 1));
  const counted = new Map(sources.map(({ label, tokens }) => [label, tokens]));
  const always = context.always.map((entry) => ({
    ...entry,
    tokens: counted.get(entry.label) ?? entry.tokens,
  }));
  const common = {
    ...size,
    partBasis: sizeOf(items, sizer, new Map()).basis,
    model: sizer.model,
    sources,
    onDemand,
    notLoaded,
    stableTokens: scaled(context.stableTokens),
    cacheNote: cacheNoteOf(shown, context, sizer),
  };
  if ('client' in shown) {
    // With the estimates that the rule has, so that both name the same.
    const sections = largestSections(shown, new Sizer(sizer.model)).map(({ at, title, tokens }) =>
      entryAt(at, title, tokens, shown.workspace.show(at.document.file)),
    );
    return {
      ...common,
      client: shown.client.id,
      untracedTokens: null,
      largestSections: sections,
      always: [...always, ...unreadEntries(shown)],
    };
  }
  const tracedEnd = scaled(tokensBefore(shown, changingSlots(shown)[0], sizer));
  const untracedTokens = firstUntraced(shown) ? tracedEnd - common.stableTokens : null;
  return { ...common, client: null, untracedTokens, largestSections: [], always };
}

/** A client's own window for the model, where it has one. */
function windowTokensOf(shown: Load | Prompt, model: string, catalogue: Catalogue): number | null {
  const agent = 'client' in shown ? AGENTS.find(({ id }) => id === shown.client.id) : undefined;
  const ownTokens = agent?.limits.windowTokens?.(
    { model: traitsOf(model), peakTokens: 0, settings: {} },
    null,
  );
  return catalogue.windowTokens(model, ownTokens ?? undefined, 0);
}

/** A client may well load a file that we cannot read, so the budget names it. */
function unreadEntries({ workspace, folder }: Load): BudgetEntry[] {
  return workspace.problems
    .filter(({ file }) => file !== workspace.folder && isWithin(startFolderOf(file) ?? folder, folder))
    .map(({ file, line, message }) => ({
      file,
      line,
      label: workspace.show(file),
      tokens: null,
      note: `not counted: ${message}`,
    }));
}

export function inputRatesOf(catalogue: Catalogue, model: string): InputRates | null {
  const rates = catalogue.rates(model, null, 0);
  return rates && { input: rates.input, cacheRead: rates.cacheRead };
}

function cacheNoteOf(shown: Load | Prompt, { stableTokens, items, sender }: Context, sizer: Sizer): string {
  if ('client' in shown && items.length === 0) return `${sender} loads nothing from the files here.`;
  if ('client' in shown)
    return 'These files hold no values that change between calls, so they do not break the cache.';
  const [slot] = changingSlots(shown);
  const untraced = firstUntraced(shown);
  const change =
    slot && `at ${placeWords(slot, shown.document)}, at a value that changes ${PACE_WORDS[slot.pace]}.`;
  if (untraced) {
    const latest = change ? ` At the latest, the cached prefix ends ${change}` : '';
    return `Unknown from here: ${placeWords(untraced, shown.document)} holds a value or a condition that could not be traced.${latest}`;
  }
  const end = change ? `The stable prefix ends ${change}` : 'No value in it changes between requests.';
  return `${end}${shortPrefixNote(stableTokens, sizer.model)}`;
}

/** Its line, and its file where that is not the one being looked at. */
export function placeWords({ document, start }: Located, shown: Document): string {
  return `line ${document.lineOf(start)}${document === shown ? '' : ` of ${basename(document.file)}`}`;
}

/** Empty where the prefix is long enough to be cached. */
export function shortPrefixNote(stableTokens: number, model: string): string {
  const leastTokens = leastCachedTokens(model);
  return stableTokens < leastTokens
    ? ` By itself, a prefix under ${formatTokens(leastTokens)} tokens is not cached.`
    : '';
}
