import { aboutTokens, formatTokens, preview } from '../../wording/quantities';
import { InputError } from '../../basics/input-error';
import type { ReplayTotals } from '../../views/replay';
import { sumUsd } from '../../basics/sums';
import { unreadRate } from '../../providers/costs';
import { isSameModel } from '../cache/difference';
import { priceCharges } from '../cost/bill';
import { traceGapsAmong } from '../cost/gaps';
import { totalsOf } from '../cost/totals';
import type { Analysis, BilledCall } from '../facts';
import type { Request } from './agent';
import { chargesOf, mainThreadOf, replay } from './replay';
import type { Plan } from './sizing';

/** A replay, priced. */
export interface Outcome {
  totals: ReplayTotals;
  /** What was paid, above the price of a read, for tokens that the real run read from cache. */
  rewriteUsd: number | null;
  /** Of one thread, by default the main one, by real call. */
  inputTokens: number[];
  costsUsd: (number | null)[];
  edits: number[];
}

export function outcomeOf(
  analysis: Analysis,
  plan: Plan,
  { index, calls } = mainThreadOf(analysis),
): Outcome {
  const threads = replay(analysis, plan);
  const priced = threads.map(({ requests }) => requests.map((request) => price(analysis, plan, request)));
  const all = priced.flat();
  const peakTokens = all.reduce((peak, { usage }) => Math.max(peak, usage.inputTokens), 0);
  // The ends of a range refuse nothing that the usual case allows.
  if (plan.readAgainTokens === undefined) checkFit(analysis, plan, peakTokens);
  const costsUsd = calls.map((): number | null => 0);
  for (const { callIndex, costUsd } of priced[index] ?? [])
    costsUsd[callIndex] = costUsd === null ? null : (costsUsd[callIndex] ?? 0) + costUsd;
  return {
    totals: { ...totalsOf(all, traceGapsAmong(analysis.totals.gaps)), peakTokens },
    rewriteUsd: sumUsd(all.map(({ rewriteUsd }) => rewriteUsd)),
    inputTokens: threads[index]?.inputTokens ?? [],
    costsUsd,
    edits: threads[index]?.edits ?? [],
  };
}

type Priced = BilledCall & { callIndex: number; rewriteUsd: number | null };

function price({ catalogue }: Analysis, { policy }: Plan, request: Request): Priced {
  const { usage, lostTokens, call: facts } = request;
  const { model = facts.call.model } = policy;
  const call = isSameModel(model, facts.call.model) ? facts.call : { ...facts.call, model };
  const charges = chargesOf(request);
  const rates = lostTokens > 0 ? catalogue.rates(call.model, call.timeMs, usage.inputTokens) : undefined;
  return {
    call: { model: call.model, charges },
    rates: call === facts.call ? facts.rates : null,
    callIndex: facts.index,
    usage,
    unloggedOutputTokens: request.isAdded ? 0 : facts.unloggedOutputTokens,
    basis: 'estimated',
    cacheBasis: facts.cacheBasis && 'estimated',
    costUsd: priceCharges(call, charges, catalogue),
    rewriteUsd: rates === undefined ? 0 : rates && lostTokens * (unreadRate(usage, rates) - rates.cacheRead),
  };
}

function checkFit({ catalogue, threads }: Analysis, { policy: { model } }: Plan, peakTokens: number): void {
  if (model === undefined) return;
  // The run itself may show that its own model holds more than the catalogue says.
  const seenTokens = threads
    .flatMap(({ calls }) => calls.filter(({ call }) => isSameModel(call.model, model)))
    .reduce((peak, { inputTokens }) => Math.max(peak, inputTokens), 0);
  const windowTokens = catalogue.windowTokens(model, undefined, seenTokens);
  if (windowTokens === null || peakTokens <= windowTokens) return;
  throw new InputError(
    `The run does not fit ${preview(model)}: it reaches ${aboutTokens(peakTokens)}, and that model's window holds ` +
      `${formatTokens(windowTokens)}. Add clearing or compaction.`,
  );
}
