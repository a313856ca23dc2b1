import { sameInAll } from '../../model/tokens';
import { openAiFraming, openAiImageRule, type OpenAiFraming } from '../../providers/openai-framing';
import { openAiImageTokens } from '../../tokens/images';
import type { BlockDraft } from '../block-draft';
import { asText } from '../../basics/json';
import { forcedToolName, framingBlock, schemaBlock, UNPUBLISHED_TOOL } from './added-blocks';
import type { Options, Outline, Renderer } from './renderer';
import { declarationOf } from './typescript-tools';

export function openAiRenderer(model: string, isResponses: boolean): Renderer {
  const framing = openAiFraming(model, isResponses);
  const imageRule = openAiImageRule(model);
  return {
    id: `openai ${JSON.stringify([framing, imageRule])}`,
    message: (_role, toolCallCount) =>
      sameInAll(framing.message + (toolCallCount > 1 ? framing.parallelCalls : 0)),
    // The result names its tool again. That is counted here, where the name is certain to be known.
    toolCall: (name, input) => ({
      rendered: `.${name}\n`.repeat(framing.namesInCall) + asText(input),
      framing: sameInAll(framing.toolCall),
    }),
    toolResult: () => sameInAll(0),
    toolDefinition: (tool) => (tool.builtIn ? UNPUBLISHED_TOOL : { rendered: declarationOf(tool) }),
    image: (pixels, detail) => sameInAll(openAiImageTokens(pixels, detail, imageRule)),
    pdf: { pageTokens: isResponses ? 4 : 215, billsText: true },
    surroundings: (outline) => surroundings(outline, framing),
  };
}

function surroundings(
  outline: Outline,
  framing: OpenAiFraming,
): { opening: BlockDraft[]; closing: BlockDraft[] } {
  const { toolNames, toolChoice, hasSystem } = outline;
  const hasTools = toolNames.length > 0;
  const preambleTokens = hasTools ? framing.tools + (hasSystem ? 0 : framing.ownSystemMessage) : 0;
  const isOnlyChoice = framing.forcesOnlyTool && toolChoice === 'any' && toolNames.length === 1;
  const forced = framing.forcedTool > 0 && (isOnlyChoice ? toolNames[0] : forcedToolName(outline));
  const schemaTokens = framing.outputSchema + (hasSystem || hasTools ? 0 : framing.ownSystemMessage);
  return {
    opening: framingBlock('tools', "OpenAI's tool preamble", preambleTokens),
    closing: [
      ...(forced ? framingBlock('tools', 'Forced tool use', framing.forcedTool, `.${forced}`) : []),
      ...schemaBlock(outline, schemaTokens, responseFormatOf),
      ...framingBlock('system', 'Request framing', framing.request),
    ],
  };
}

/** The sampler enforces these keywords, and the model is not shown them. */
const UNSHOWN_KEYWORDS = new Set(['$schema', 'additionalProperties', 'required']);

function responseFormatOf({ name, description, schema }: NonNullable<Options['outputSchema']>): string {
  const json = JSON.stringify(schema, (key, value: unknown) =>
    UNSHOWN_KEYWORDS.has(key) ? undefined : value,
  );
  return `${name}\n\n${description ? `// ${description}\n` : ''}${json}`;
}
