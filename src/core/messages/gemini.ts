import { concatMap } from '../basics/concat-map';
import type { Layer } from '../model/layers';
import { sameInAll } from '../model/tokens';
import type { ResponseBill } from './shape';
import { usageOf } from './usage';
import { asObject, asObjects, asString, asStrings, asText, isObject, type JsonObject } from '../basics/json';
import {
  definitionDraft,
  framed,
  LAYER_OF_ROLE,
  textDraft,
  thinkingDraft,
  toolCallDraft,
  toolResultDrafts,
  unknownDraft,
} from './drafts';
import { mediaDraft, type Media } from './media';
import { rendererOf } from './rendering';
import type { Options, Renderer, Role } from './rendering/renderer';
import type { ContentContext, SentDraft, Shape } from './shape';

const MEDIA_NAMES = new Map<string, Media['name']>([
  ['image', 'Image'],
  ['audio', 'Audio'],
  ['video', 'Video'],
]);

/** A signature is the reasoning, encrypted. Fitted to the bills of Gemini 3. */
const TOKENS_PER_SIGNATURE_CHAR = 0.2;

/** The API takes every field in camel case and in snake case. */
export function field(holder: unknown, name: string): unknown {
  const fields = asObject(holder);
  return fields[name] ?? fields[name.replace(/[A-Z]/g, '_$&').toLowerCase()] ?? undefined;
}

/** The API also takes one item in place of a list, and text in place of a part. */
function listOf(value: unknown): JsonObject[] {
  return asObjects([value].flat().map((item: unknown) => (typeof item === 'string' ? { text: item } : item)));
}

function roleOf({ role }: JsonObject): Role {
  if (role === 'model' || role === 'assistant') return 'assistant';
  return role === 'system' ? role : role === 'function' || role === 'tool' ? 'tool' : 'user';
}

/** One part, without its message's framing. A signature stands for reasoning, which gets its own block. */
function draftsOfGeminiPart(part: JsonObject, layer: Layer, context: ContentContext): SentDraft[] {
  const signature = asString(field(part, 'thoughtSignature'));
  if (part.thought === true) return [thinkingDraft(asString(part.text), signature)];
  const drafts = visibleDrafts(part, layer, context, rendererOf('gemini', context.model));
  return signature
    ? [
        { ...thinkingDraft('', signature), size: sameInAll(signature.length * TOKENS_PER_SIGNATURE_CHAR) },
        ...drafts,
      ]
    : drafts;
}

function visibleDrafts(
  part: JsonObject,
  layer: Layer,
  context: ContentContext,
  renderer: Renderer,
): SentDraft[] {
  if (typeof part.text === 'string') return [textDraft(part.text, layer)];
  const call = field(part, 'functionCall');
  if (isObject(call)) {
    const name = asString(call.name);
    return [
      toolCallDraft({ id: asString(call.id) || name, name, input: asObject(call.args) }, context, renderer),
    ];
  }
  const result = field(part, 'functionResponse');
  if (isObject(result)) return resultDrafts(result, context, renderer);
  const media = field(part, 'inlineData') ?? field(part, 'fileData');
  if (!isObject(media)) return [unknownDraft(part, Object.keys(part)[0] ?? '', layer)];
  const name = MEDIA_NAMES.get(asString(field(media, 'mimeType')).split('/')[0] ?? '') ?? 'Document';
  return [
    mediaDraft({ name, data: asString(media.data), reference: asString(field(media, 'fileUri')) }, renderer),
  ];
}

function resultDrafts(result: JsonObject, context: ContentContext, renderer: Renderer): SentDraft[] {
  const name = asString(result.name);
  const response = asObject(result.response);
  const values = Object.values(response);
  // Most results are one text under a key such as `output`.
  const text = asText(values.length === 1 && typeof values[0] === 'string' ? values[0] : result.response);
  const media = asObjects(result.parts).flatMap((part) =>
    visibleDrafts(part, 'toolResults', context, renderer),
  );
  const parts = [textDraft(text, 'toolResults'), ...media];
  return toolResultDrafts(
    { id: asString(result.id) || name, name, isError: Boolean(response.error), parts },
    context,
    renderer,
  );
}

function optionsOf(body: JsonObject, config: JsonObject): Options {
  const calling = field(field(body, 'toolConfig') ?? field(config, 'toolConfig'), 'functionCallingConfig');
  const mode = asString(field(calling, 'mode')).toLowerCase();
  const [name, ...others] = asStrings(field(calling, 'allowedFunctionNames'));
  const schema = field(config, 'responseJsonSchema') ?? field(config, 'responseSchema');
  return {
    toolChoice:
      mode === 'any' ? (name && others.length === 0 ? { name } : mode) : mode === 'none' ? mode : 'auto',
    outputSchema: isObject(schema) ? { name: '', schema } : undefined,
  };
}

/** Thoughts are counted apart from the candidates. What Gemini's own tools read is billed as input, and is no part of the window. */
export function readGeminiUsage(counts: unknown): ResponseBill {
  const named = {
    input: field(counts, 'promptTokenCount'),
    output: field(counts, 'candidatesTokenCount'),
    cacheRead: field(counts, 'cachedContentTokenCount') ?? 0,
    reasoning: field(counts, 'thoughtsTokenCount'),
  };
  const { usage, thinkingTokens } = usageOf(named, { reasoning: true });
  const toolUse = usageOf({ input: field(counts, 'toolUsePromptTokenCount'), cacheRead: 0 }).usage;
  const tier = asString(field(counts, 'serviceTier') ?? field(counts, 'trafficType'));
  return {
    usage,
    thinkingTokens,
    charges: usage && toolUse ? [toolUse, usage] : undefined,
    serviceTier: /flex|priority/.exec(tier.toLowerCase())?.[0],
  };
}

/** Gemini's generateContent. Google's SDKs keep the tools and the system prompt under `config`. */
export const gemini: Shape = {
  id: 'gemini',
  roleOf,
  request(body) {
    const config = asObject(field(body, 'generationConfig') ?? body.config);
    const given = (name: string): unknown => field(body, name) ?? field(config, name);
    const system = listOf(given('systemInstruction')).flatMap((item) => listOf(item.parts ?? item));
    return {
      tools: listOf(given('tools')),
      system: system.length > 0 ? [{ role: 'system', parts: system }] : [],
      messages: listOf(body.contents),
      options: optionsOf(body, config),
      automaticCache: null,
      hasServerContent: Boolean(given('cachedContent')),
    };
  },
  response(body) {
    const { content } = asObject(asObjects(body.candidates)[0]);
    return {
      id: asString(field(body, 'responseId') ?? body.id),
      model: asString(field(body, 'modelVersion') ?? body.model),
      messages: isObject(content) && content.parts ? [{ ...content, role: 'model' }] : [],
      ...readGeminiUsage(field(body, 'usageMetadata') ?? body.usage),
    };
  },
  messageDrafts(message, context) {
    const role = roleOf(message);
    const parts = listOf(message.parts ?? message);
    const drafts = concatMap(parts, (part) => draftsOfGeminiPart(part, LAYER_OF_ROLE[role], context));
    return framed(drafts, role, rendererOf('gemini', context.model));
  },
  toolDrafts(tool, { model }) {
    const renderer = rendererOf('gemini', model);
    return Object.entries(tool).flatMap(([key, value]) => {
      if (!/^function_?declarations$/i.test(key))
        return value
          ? definitionDraft({ name: key, schema: {}, builtIn: key, sent: { [key]: value } }, renderer)
          : [];
      return listOf(value).map((sent) => {
        const schema = asObject(field(sent, 'parametersJsonSchema') ?? sent.parameters);
        const description = asString(sent.description) || undefined;
        return definitionDraft({ name: asString(sent.name), description, schema, sent }, renderer);
      });
    });
  },
};
