import type { Block, ReadTexts } from '../../model/block';
import { cachedTokens } from '../../model/cache';
import { preview } from '../../wording/quantities';
import { refuse } from '../../basics/input-error';
import { UNUSED_TOOLS, type Policy } from '../../views/replay';
import { cacheRulesOf } from '../../providers/cache-rules';
import { derived } from '../derived';
import type { Analysis } from '../facts';
import { filterLog } from '../activity/log-filter';
import { toolsCalledIn } from '../activity/tool-use';
import { mainThreadOf } from './replay';
import { isListed, matchesTool, type Plan } from './sizing';

/** A guess: a shorter result has too few lines to be a log. */
const LEAST_LOG_BYTES = 600;
const TEXTS_AT_ONCE = 200;
const MOST_NAMES = 12;

/** Refuses an impossible policy, and gathers what a possible one needs. */
export async function planReplay(analysis: Analysis, policy: Policy, textsOf: ReadTexts): Promise<Plan> {
  const needsCalls = policy.dropTools ?? policy.deferTools;
  const calledTools = new Set(
    needsCalls ? analysis.threads.flatMap((thread) => [...toolsCalledIn(thread)]) : [],
  );
  checkAmounts(policy);
  checkSpan(analysis, policy);
  checkModel(analysis, policy);
  checkTools(analysis, policy, calledTools);
  const isCachingOff = cachedTokens(analysis.totals) === 0;
  return { policy, isCachingOff, calledTools, logShares: await logSharesOf(analysis, policy, textsOf) };
}

export function checkAmounts({ clear, compact, caps = [] }: Policy): void {
  const amounts: [name: string, value: number | undefined, least: number][] = [
    ['The trigger for clearing', clear?.triggerTokens, 1],
    ['The number of results to keep', clear?.keep, 0],
    ['The least amount to clear', clear?.clearAtLeastTokens, 0],
    ['The threshold for compaction', compact?.triggerTokens, 1],
    ['The size of the summary', compact?.summaryTokens, 1],
    ...caps.map(({ tokens }): [string, number, number] => ['A cap on output', tokens, 1]),
  ];
  for (const [name, value, least] of amounts)
    if (value !== undefined && !(Number.isSafeInteger(value) && value >= least))
      refuse(`${name} must be a whole number, ${least} or more.`);
}

function checkSpan(analysis: Analysis, { subAgent }: Policy): void {
  if (!subAgent) return;
  const { firstCall, lastCall } = subAgent;
  const { calls } = mainThreadOf(analysis);
  if (!calls[firstCall] || !calls[lastCall] || !calls[lastCall + 1] || firstCall > lastCall)
    refuse(
      `A sub-agent's span must run forwards within calls 1 to ${calls.length - 1}, since a later call has to take its report.`,
    );
  const cut = calls
    .slice(firstCall + 1, lastCall + 2)
    .find(({ call }) => call.events.some(({ kind }) => kind === 'compaction' || kind === 'rewind'));
  if (cut) refuse(`A sub-agent's span cannot cross the compaction or rewind before call ${cut.index + 1}.`);
}

function checkModel(analysis: Analysis, { model, cacheTtl }: Policy): void {
  if (model !== undefined && !analysis.catalogue.rates(model, null, 0))
    refuse(
      `There is no price for the model "${preview(model)}". Give it one under "models" in .ctxprof.json.`,
    );
  if (cacheTtl === undefined) return;
  const name = model ?? mainThreadOf(analysis).calls.at(-1)?.call.model ?? '';
  const ttls = cacheRulesOf(name)?.lifetimes.map(({ ttl }) => ttl) ?? [];
  if (ttls.length === 0)
    refuse(`No cache lifetime is known for ${preview(name) || 'a run that names no model'}.`);
  if (!ttls.includes(cacheTtl))
    refuse(`${preview(name)} has no cache lifetime "${preview(cacheTtl)}". It has ${ttls.join(' and ')}.`);
  if (analysis.threads.every(({ calls }) => calls.every(({ cacheBasis }) => cacheBasis === null)))
    refuse(
      'The trace does not tell what the run read from cache, so it cannot show what a lifetime changes.',
    );
  if (analysis.threads.every(({ calls }) => calls.every(({ call }) => call.timeMs === null)))
    refuse('The trace records no times, so it cannot show what a cache lifetime changes.');
}

function checkTools({ trace }: Analysis, policy: Policy, calledTools: Set<string>): void {
  const { caps = [], filterTools = [], dropTools = [], deferTools = [] } = policy;
  const namesOf = (kind: Block['kind']): string[] => [
    ...new Set(trace.blocks.filter((block) => block.kind === kind).map(({ toolName }) => toolName ?? '')),
  ];
  const results = [...caps.map(({ tool }) => tool), ...filterTools];
  if (results.length > 0) checkNames(results, namesOf('toolResult'), 'a result');
  if (dropTools.length + deferTools.length === 0) return;
  const defined = namesOf('toolDefinition');
  if (defined.length === 0)
    refuse('The trace does not record tool definitions, so there are none to drop or defer.');
  checkNames(
    [...dropTools, ...deferTools].filter((pattern) => pattern !== UNUSED_TOOLS),
    defined,
    'a definition',
  );
  const needed = defined.find((name) => calledTools.has(name) && isListed(dropTools, name, calledTools));
  if (needed) refuse(`The run calls ${preview(needed)}, so it cannot be dropped. Defer it instead.`);
}

function checkNames(patterns: string[], names: string[], what: string): void {
  const stray = patterns.find((pattern) => !names.some((name) => matchesTool(pattern, name)));
  if (stray === undefined) return;
  const known =
    names.length > 0
      ? ` It has: ${names.slice(0, MOST_NAMES).join(', ')}${names.length > MOST_NAMES ? ' and more' : ''}.`
      : '';
  refuse(`The trace has no tool "${preview(stray)}" with ${what}.${known}`);
}

/** Filled as policies ask for tools, so that no log is read twice. */
function noKeptShares(): Map<Block, number> {
  return new Map();
}

async function logSharesOf(
  analysis: Analysis,
  { filterTools }: Policy,
  textsOf: ReadTexts,
): Promise<Map<number, number>> {
  if (!filterTools) return new Map();
  const keptShares = derived(analysis, noKeptShares);
  const blocks = analysis.trace.blocks.filter(
    ({ kind, bytes, toolName = '' }) =>
      kind === 'toolResult' && bytes >= LEAST_LOG_BYTES && isListed(filterTools, toolName),
  );
  const unread = blocks.filter((block) => !keptShares.has(block));
  for (let start = 0; start < unread.length; start += TEXTS_AT_ONCE)
    for (const [block, text] of await textsOf(unread.slice(start, start + TEXTS_AT_ONCE)))
      keptShares.set(block, filterLog(text)?.keptShare ?? 1);
  if (blocks.length > 0 && !blocks.some((block) => keptShares.has(block)))
    refuse('Filtering needs the text of the results, which is not to be had here.');
  return new Map(blocks.map((block) => [block.id, keptShares.get(block) ?? 1]));
}
