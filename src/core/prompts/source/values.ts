import { loneSlotIn, slotAt, type Slot, type Variability } from '../pieces';
import { formattedAs, variabilityOfCode, variabilityOfName } from '../variability';
import { placeOf, type Evaluation, type Expression } from './resolver';
import { argumentsOf, childrenOf, codeOf } from './syntax';
import { unorderedSlot } from './unordered';

/** Functions whose result changes when their argument does. Of any other function nothing is known. */
const PASSES_ON =
  /format|strftime|(?:^|\.)(?:str|String|int|round|floor|Date|dayjs|moment|stringify|dumps|(?:utc)?fromtimestamp|from(?:JSDate|Millis)|toZonedTime|[ac]s?c?time)$/i;

/** An expression that is not text, with how often it changes. */
export function valueOf(evaluator: Evaluation, expression: Expression): Slot {
  const code = codeOf(expression.frame.scope.document, expression.node);
  const derived = derivedFrom(evaluator, expression);
  const proven = derived?.isProven ? derived : variabilityOfCode(code);
  const variability = proven ?? derived ?? variabilityOfName(code);
  return unorderedSlot(evaluator.resolver, expression) ?? slotAt(placeOf(expression), variability);
}

/** A method of a changing value changes with it, and so does a formatter that is given one. */
function derivedFrom(evaluator: Evaluation, { node, frame }: Expression): Variability | undefined {
  const { document } = frame.scope;
  const children = childrenOf(node);
  const isCall = /^(?:Call|New)Expression$/.test(node.name);
  const callee = isCall ? children.at(-2) : node;
  const receivers = /^(?:Member|Binary)Expression$/.test(callee?.name ?? '')
    ? childrenOf(callee).slice(0, 1)
    : [];
  const values = isCall ? argumentsOf(node) : [];
  const isPassedOn = PASSES_ON.test(codeOf(document, callee?.lastChild ?? callee));
  for (const source of [...receivers, ...(isPassedOn ? values : [])]) {
    const { pace = 'unknown', holds, isProven } = loneSlotIn(evaluator.evaluate(source, frame)) ?? {};
    if (pace === 'unknown') continue;
    // The format may stand in a constant, or in a formatter that was made elsewhere.
    const origins = [...receivers, ...values].map((own) => evaluator.resolver.originOf({ node: own, frame }));
    const codes = origins.map((origin) => codeOf(origin.frame.scope.document, origin.node));
    return formattedAs({ pace, holds, isProven }, [...codes, codeOf(document, node)].join('\n'));
  }
  return undefined;
}
