import { fileNameOf } from '../../../basics/file-name';
import type { BlockDraft } from '../../../messages/block-draft';
import {
  splitSections,
  SUMMARY_LABEL,
  withOrigin,
  type Origins,
  type Section,
} from '../../../messages/injected-text';
import { asKeyword, asObject, asObjects, asString, asTimeMs, type JsonObject } from '../../../basics/json';
import { gemini } from '../../../messages';
import { readGeminiUsage } from '../../../messages/gemini';
import type { ContentContext, ResponseBill } from '../../../messages/shape';

// A message's content is Gemini's parts. Its `toolCalls` repeat the calls, and hold their results.

const GEMINI_ORIGINS: Origins = [
  [/^<(?:session|loaded)_context>/, 'system', 'Session context'],
  [/^<hook_context>/, 'system', 'Context from a hook'],
  [/^<(?:state_snapshot|scratchpad)>/, 'summary', SUMMARY_LABEL],
  [
    /^(?:System: Please continue|Here is (?:the|a summary of changes in the) user's editor context)/,
    'system',
    'Added by Gemini CLI',
  ],
];

const CONTEXT_FILE: Section = {
  start: /^--- Context from: (.+) ---$/gm,
  describe: ([, path = '']) => ({
    layer: 'memory',
    kind: 'text',
    label: fileNameOf(path),
    path,
    end: `--- End of Context from: ${path} ---`,
  }),
};
const FAILED_COMMAND = /\nExit Code: -?[1-9]/;
/** A guess that holds the lines which the shell tool writes after its output. */
const FOOTER_CHARS = 300;

/** One writing of a message. */
export interface WrittenMessage {
  id: string;
  /** Undefined for a message that is only shown. */
  role: 'user' | 'model' | undefined;
  content: JsonObject[];
  calls: JsonObject[];
  results: JsonObject[];
  model: string;
  /** Undefined for a reply that Gemini CLI wrote itself. */
  bill: ResponseBill | undefined;
  timeMs: number | null;
  /** When its last tool finished. */
  finishedMs: number | null;
}

export function writtenMessageOf(message: JsonObject): WrittenMessage {
  const type = asKeyword(message.type);
  const tokens = asObject(message.tokens);
  const counts = {
    promptTokenCount: tokens.input,
    cachedContentTokenCount: tokens.cached,
    candidatesTokenCount: tokens.output,
    thoughtsTokenCount: tokens.thoughts,
    toolUsePromptTokenCount: tokens.tool,
  };
  return {
    id: asString(message.id),
    role: type === 'user' ? type : type === 'gemini' || message.tokens ? 'model' : undefined,
    content: partsIn(message.content),
    calls: callsIn(message),
    results: resultsIn(message),
    model: asString(message.model),
    bill: message.model || message.tokens ? readGeminiUsage(counts) : undefined,
    timeMs: asTimeMs(message.timestamp),
    finishedMs: asTimeMs(asObjects(message.toolCalls).at(-1)?.timestamp),
  };
}

function partsIn(content: unknown): JsonObject[] {
  const parts = [content].flat().map((part: unknown) => (typeof part === 'string' ? { text: part } : part));
  // Thought summaries are for display. What is sent again is their signature, which usage sizes.
  return asObjects(parts)
    .filter(({ text, thought }) => text !== '' && thought !== true)
    .map((part) => ({ ...part, thoughtSignature: undefined }));
}

/** The id of the call that a part makes or answers. */
export function callIdOf(part: JsonObject): string {
  return asString(asObject(part.functionCall ?? part.functionResponse).id);
}

function callsIn(message: JsonObject): JsonObject[] {
  return asObjects(message.toolCalls).flatMap(({ id, name, args }) =>
    name ? { functionCall: { id, name, args } } : [],
  );
}

function resultsIn(message: JsonObject): JsonObject[] {
  return asObjects(message.toolCalls).flatMap(({ id, name, result }) =>
    typeof result === 'string'
      ? { functionResponse: { id, name, response: { output: result } } }
      : partsIn(result),
  );
}

export function draftsOf(role: 'user' | 'model', parts: JsonObject[], context: ContentContext): BlockDraft[] {
  return gemini.messageDrafts({ role, parts }, context).flatMap((draft) => {
    if (draft.kind === 'toolResult')
      return FAILED_COMMAND.test(draft.text.slice(-FOOTER_CHARS)) ? { ...draft, isError: true } : draft;
    const filed = withOrigin(draft, GEMINI_ORIGINS);
    if (filed.label !== 'Session context') return filed;
    return splitSections(filed.text, CONTEXT_FILE, { layer: 'system', kind: 'text', label: filed.label });
  });
}
