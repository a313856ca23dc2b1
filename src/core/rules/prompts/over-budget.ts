import { tokensIn } from '../../basics/sums';
import { aboutTokens, formatTokens } from '../../wording/quantities';
import { passagesOf, projectParts, type Load } from '../../prompts/clients/load';
import { measuredServers } from '../../prompts/clients/servers';
import { isWithin } from '../../prompts/disk';
import { openingOf } from '../../prompts/document';
import { largestSections } from '../../prompts/largest-sections';
import type { Prompt } from '../../prompts/pieces';
import { tokensBefore } from '../../prompts/prefix';
import type { Sizer } from '../../prompts/sizer';
import { serverItems } from '../../prompts/start-up';
import type { Draft, PromptRule, RuleInput } from './rule';

/** A guess. No study supports a cap, so passing this default is information. Passing the user's own budget is an error. */
const DEFAULT_STARTUP_TOKENS = 10_000;

interface Excess {
  load: Load;
  tokens: number;
  /** The user's own budget. */
  chosenTokens: number | undefined;
  /** It starts where the command runs, or where its budget is set. */
  isTop: boolean;
}

export const overBudget: PromptRule = {
  id: 'over-budget',
  name: 'The context is over its budget',
  check: (input) => [
    ...startUps(input),
    ...input.allPrompts.flatMap((prompt) => judgePrompt(input, prompt) ?? []),
  ],
};

function startUps(input: RuleInput): Draft[] {
  const over = new Set<string>();
  const found: Excess[] = [];
  for (const load of input.loads) {
    const { workspace, client, folder } = load;
    const { budget, folder: settingsFolder } = workspace.settingsAt(folder);
    const isTop = folder === workspace.folder || folder === settingsFolder;
    if (budget.startupTokens === undefined && !isTop) continue;
    // Every folder below one that is over is over too, for the same reason.
    if (!isTop && workspace.chain(folder).some((path) => over.has(client.id + path))) continue;
    const sizer = input.sizerFor(load);
    const tokens =
      sizer.pieces(projectParts(load).flatMap(passagesOf)) +
      listedTokens(load.above, sizer) +
      serverTokens(load, sizer);
    if (tokens <= (budget.startupTokens ?? DEFAULT_STARTUP_TOKENS)) continue;
    over.add(client.id + folder);
    found.push({ load, tokens, chosenTokens: budget.startupTokens, isTop });
  }
  return found
    .sort((a, b) => b.tokens - a.tokens)
    .flatMap((excess) => judgeLoad(excess, input.sizerFor(excess.load)) ?? []);
}

/** Of the project's servers that have been measured. */
function serverTokens(load: Load, sizer: Sizer): number {
  const own = measuredServers(load).filter(({ server }) =>
    isWithin(load.workspace.root, server.document.file),
  );
  return tokensIn(own.flatMap((server) => serverItems(load, server, sizer)));
}

/** The listings of the skills and agents in a load's folder and above it. */
function listedTokens(load: Load | undefined, sizer: Sizer): number {
  if (!load) return 0;
  return load.workspace.remember(`listed ${load.client.id} ${load.folder}`, () => {
    const listings = projectParts(load).flatMap(({ listing }) => listing ?? []);
    return sizer.pieces(listings) + listedTokens(load.above, sizer);
  });
}

function judgeLoad({ load, tokens, chosenTokens, isTop }: Excess, sizer: Sizer): Draft | undefined {
  const [isChosen, budgetTokens] = [chosenTokens !== undefined, chosenTokens ?? DEFAULT_STARTUP_TOKENS];
  const { workspace, folder } = load;
  const parts = projectParts(load).toSorted(
    (a, b) => sizer.pieces(passagesOf(b)) - sizer.pieces(passagesOf(a)),
  );
  const largest =
    parts.find(({ document }) => isWithin(folder, document.file)) ??
    parts[0] ??
    measuredServers(load)[0]?.server;
  if (!largest) return undefined;
  const sections = largestSections(load, sizer);
  const where = folder === workspace.root ? '' : ` in ${workspace.show(folder)}`;
  const names = sections.map(({ title, tokens: own }) => `“${title}” (${formatTokens(own, 'estimated')})`);
  return {
    at: openingOf(largest),
    // The gate holds the figure that `ctxprof budget` shows here. Nobody may ever start in a lower folder.
    severity: !isChosen ? 'info' : isTop ? 'error' : 'warning',
    title: `${load.clientName} starts with ${aboutTokens(tokens)}`,
    message: `${load.clientName} starts${where} with ${aboutTokens(tokens)} from this project, over ${isChosen ? 'your' : 'the default'} budget of ${formatTokens(budgetTokens)}. Every call carries them.`,
    remedy: `Move what only some tasks need into a skill or a scoped rule.${names.length > 0 ? ` The largest sections are ${names.join(', ')}.` : ''}`,
    tokens: tokens - budgetTokens,
    related: sections.map(({ at, title, tokens: own }) => ({
      ...at.document.lineAt(at.start),
      message: `${title}: ${aboutTokens(own)}`,
    })),
  };
}

function judgePrompt(input: RuleInput, prompt: Prompt): Draft | undefined {
  const { promptTokens = Infinity } = input.workspace.settingsOf(prompt.document).budget;
  const tokens = tokensBefore(prompt, undefined, input.sizerFor(prompt));
  if (tokens <= promptTokens) return undefined;
  return {
    at: prompt.document.lineAt(prompt.start),
    severity: 'error',
    title: `${prompt.name} has ${aboutTokens(tokens)}`,
    message: `${prompt.name} has ${aboutTokens(tokens)} before any value is filled in, over your budget of ${formatTokens(promptTokens)}.`,
    remedy: 'Send what only some requests need with those requests.',
    tokens: tokens - promptTokens,
  };
}
