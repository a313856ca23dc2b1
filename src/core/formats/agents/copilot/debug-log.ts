import {
  asAmount,
  asObject,
  asString,
  asTimeMs,
  decoded,
  isObject,
  type JsonObject,
} from '../../../basics/json';
import { messagesIn, toolsIn } from '../../../messages/frameworks/bodies';
import { usageOf } from '../../../messages/usage';
import { defineFormat, type TraceRecord } from '../../reader/format';
import { DebugLogLinker, type Row } from './debug-log-linker';

// From chatDebugFileLoggerService.ts in VS Code's Copilot extension, as of 2027-01-04.

/** An AI credit is a cent, and the log counts billionths of one. */
const NANO_CREDITS_PER_USD = 1e11;
const SIDE_CALL = /title|summari[sz]e|categori[sz]|progress|intent|wrapper/i;

/** `debug-logs/<session>/main.jsonl`, with the files beside it. */
export const copilotDebugLog = defineFormat({
  id: 'copilot-debug-log',
  name: 'Copilot Chat debug log',
  recognises: (value) =>
    isObject(value) &&
    'ts' in value &&
    'sid' in value &&
    typeof value.type === 'string' &&
    isObject(value.attrs),
  isMainFile: (name) => name === 'main.jsonl',
  extract,
  createLinker: (builder) => new DebugLogLinker(builder),
});

function extract({ value, source }: TraceRecord): Row[] {
  const entry = asObject(value);
  const attrs = asObject(entry.attrs);
  if (typeof entry.content === 'string') return [{ type: 'preamble', ...preambleOf(entry.content), source }];
  switch (entry.type) {
    case 'llm_request':
      return [requestRow(entry, attrs, source)];
    case 'user_message':
      return [{ type: 'input', message: { role: 'user', content: asString(attrs.content) }, source }];
    case 'tool_call': {
      const message = {
        role: 'tool',
        name: entry.name,
        content: asString(attrs.result ?? attrs.error),
        is_error: entry.status === 'error',
      };
      return [{ type: 'input', message, source }];
    }
    case 'agent_response':
      return [{ type: 'reply', messages: messagesIn(attrs.response, 'assistant'), source }];
    default:
      return [];
  }
}

/** The system prompt and the tools each have a file, which holds their JSON as text. */
function preambleOf(content: string): { system: JsonObject[]; tools: JsonObject[] } {
  const tools = toolsIn(content).filter((tool) => tool.name ?? tool.function);
  return { system: tools.length > 0 ? [] : messagesIn(content, 'system'), tools };
}

function requestRow(entry: JsonObject, attrs: JsonObject, source: TraceRecord['source']): Row {
  const bill = usageOf(
    {
      input: attrs.inputTokens,
      output: attrs.outputTokens,
      cacheRead: attrs.cachedTokens,
    },
    { lacksWrites: true },
  );
  return {
    type: 'request',
    bill: { ...bill, statedUsd: asAmount(Number(attrs.copilotUsageNanoAiu) / NANO_CREDITS_PER_USD) },
    model: asString(attrs.model),
    purpose: SIDE_CALL.test(asString(attrs.debugName)) ? asString(attrs.debugName) : '',
    hasFailed: entry.status === 'error',
    // A list that was cut short is no JSON, and counts as none.
    messages: () =>
      Array.isArray(decoded(attrs.inputMessages)) ? messagesIn(attrs.inputMessages, 'user') : [],
    files: [attrs.systemPromptFile, attrs.toolsFile].map(asString).filter(Boolean),
    timeMs: asTimeMs(entry.ts),
    source,
  };
}
