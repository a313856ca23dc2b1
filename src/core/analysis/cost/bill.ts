import { sizeIn } from '../../model/tokens';
import type { Call, Charge, Usage } from '../../model/trace';
import type { Catalogue } from '../../providers/catalogue';
import { costUsd } from '../../providers/costs';
import { traitsOf } from '../../providers/models';
import type { Predictions } from '../cache/predict';
import type { CallFacts, SizedCall } from '../facts';

/** A reply's size is an estimate and includes framing, so only an output count far below it is short. Both are guesses. */
const SHORT_OUTPUT = { times: 2, slackTokens: 50 };

/** A call with its usage and its cost. The steps that follow fill in its limits and its cache break. */
export function billCall(sized: SizedCall, catalogue: Catalogue, predictions: Predictions): CallFacts {
  const { call } = sized;
  const predicted = call.usage ? undefined : predictions.get(call);
  const usage = call.usage ?? { ...estimateUsage(sized), ...predicted };
  // With a spread, V8 would give each of these objects its own layout, which slows every later pass over them.
  return {
    call,
    index: sized.index,
    basis: sized.basis,
    inputTokens: sized.inputTokens,
    estimatedTokens: sized.estimatedTokens,
    layers: sized.layers,
    preamble: sized.preamble,
    history: sized.history,
    scale: sized.scale,
    isAfterCompaction: sized.isAfterCompaction,
    silentLoss: sized.silentLoss,
    entered: sized.entered,
    left: sized.left,
    usage,
    unloggedOutputTokens: unloggedOutputTokens(call),
    rates: catalogue.rates(call.model, call.timeMs, usage.inputTokens),
    costUsd: priceCharges(call, call.charges ?? [usage], catalogue),
    cacheBasis:
      call.usage && !call.usage.isCacheUnknown && !call.usage.isShare
        ? 'billed'
        : predicted
          ? 'estimated'
          : null,
    windowTokens: null,
    compactsAtTokens: null,
    lifetime: null,
    cacheBreak: null,
  };
}

function estimateUsage({ call, inputTokens }: SizedCall): Usage {
  const { vocabulary } = traitsOf(call.model);
  const outputTokens = call.outputTokens ?? Math.round(sizeIn(vocabulary, call.reply));
  return { inputTokens, cacheReadTokens: 0, cacheWriteTokens: 0, longCacheWriteTokens: 0, outputTokens };
}

/** Some agents log the count that a stream begins with, and never the final one. */
function unloggedOutputTokens({ usage, reply, model }: Call): number {
  if (!usage) return 0;
  const { vocabulary } = traitsOf(model);
  let replyTokens = 0;
  for (const { layer, size } of reply) if (layer === 'assistant') replyTokens += size[vocabulary];
  const isShort = replyTokens > usage.outputTokens * SHORT_OUTPUT.times + SHORT_OUTPUT.slackTokens;
  return isShort ? replyTokens - usage.outputTokens : 0;
}

export function priceCharges(call: Call, charges: Charge[], catalogue: Catalogue): number | null {
  let totalUsd = 0;
  for (const charge of charges) {
    const rates = catalogue.rates(charge.model ?? call.model, call.timeMs, charge.inputTokens);
    if (!rates) return null;
    totalUsd += costUsd(charge, rates);
  }
  return totalUsd;
}
