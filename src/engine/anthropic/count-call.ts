import { applyCount, type SectionTokens } from '../../core/analysis/sizing/apply-count';
import type { Analysis } from '../../core/analysis/facts';
import { asObject, type JsonObject } from '../../core/basics/json';
import { countPlan, type CountPlan } from '../../core/formats/logs/countable';
import { anthropic, shapeOfRequest } from '../../core/messages';
import { UNSEEN_MEDIA_TOKENS } from '../../core/messages/media';
import { UNPUBLISHED_TOOL_TOKENS } from '../../core/messages/rendering/added-blocks';
import type { AnthropicAccess, CountResult } from '../../core/views/counting';
import { plural } from '../../core/wording/quantities';
import type { CallRef } from '../../core/model/finding';
import { InputError } from '../../core/basics/input-error';
import type { Call } from '../../core/model/trace';
import { modelFraming } from '../../core/providers/anthropic-framing';
import { withReread } from '../read/reread';
import { anthropicModelId } from './count-text';
import { AnthropicCounter } from './counter';
import { CountFailure, orEstimate } from './failures';

/** Has Anthropic count one recorded request, and resizes its blocks. The trace then needs a new analysis. */
export async function countCall(
  analysis: Analysis,
  at: CallRef,
  access: AnthropicAccess,
  signal?: AbortSignal,
): Promise<CountResult> {
  const facts = analysis.threads.find(({ index }) => index === at.thread)?.calls[at.call];
  if (!facts) throw new InputError(`${analysis.trace.file}: there is no such call.`);
  const { call, basis, inputTokens } = facts;
  if (basis !== 'estimated')
    throw new InputError(`This call's size is already ${basis}, so nothing was sent.`);
  const estimate = { model: call.model, tokens: inputTokens, basis };
  return orEstimate(estimate, async () => {
    const model = anthropicModelId(call.model);
    const plan = countPlan(await requestOf(call), model);
    const sections = await countSections(plan, new AnthropicCounter(access, signal), model);
    const problem = leftOutNote(plan);
    applyCount(analysis.trace, call, sections, problem === undefined);
    const tokens = sections.tools + sections.system + sections.messages;
    return { model: call.model, tokens, basis: problem ? 'estimated' : 'counted', sections, problem };
  });
}

async function requestOf({ source, model }: Call): Promise<JsonObject> {
  const { value } = await withReread([], (reread) => reread(source));
  const request = asObject(asObject(value).request ?? value);
  if (shapeOfRequest(request, model) !== anthropic || anthropic.request(request).previousId)
    throw new CountFailure(
      "The file does not hold this call as a whole request to Anthropic's Messages API.",
    );
  return request;
}

/** In turn, so that a refused key stops the count before any of the user's text is sent. */
async function countSections(
  plan: CountPlan,
  counter: AnthropicCounter,
  model: string,
): Promise<SectionTokens> {
  const bare = await counter.count(plan.bare);
  const withTools = await counter.count(plan.withTools);
  const withSystem = await counter.count(plan.withSystem);
  const whole = await counter.count(plan.whole);
  const tools = withTools - bare;
  // The request's own framing is drawn with the system prompt.
  const system = withSystem - withTools + modelFraming(model).request;
  const messages = whole - tools - system;
  if (Math.min(tools, system, messages) < 0)
    throw new CountFailure("Anthropic's counts of the request's parts do not add up.");
  const { serverTools, linkedMedia } = plan.leftOut;
  return {
    tools: tools + serverTools * UNPUBLISHED_TOOL_TOKENS,
    system,
    messages: messages + linkedMedia * UNSEEN_MEDIA_TOKENS,
  };
}

function leftOutNote({ leftOut: { serverTools, linkedMedia } }: CountPlan): string | undefined {
  const parts = [
    serverTools && plural(serverTools, 'server tool'),
    linkedMedia && plural(linkedMedia, 'linked file'),
  ];
  const named = parts.filter(Boolean).join(' and ');
  return named
    ? `Anthropic counted all but ${named}, which it cannot count. A placeholder stands for each.`
    : undefined;
}
