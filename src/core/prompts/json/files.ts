import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import { basename } from 'pathe';
import { asObject, asString, isObject, type JsonObject } from '../../basics/json';
import { findVolatile } from '../../basics/volatile';
import type { Document, Located } from '../document';
import {
  passageAt,
  promptAt,
  roleNamed,
  slotAt,
  type PromptPart,
  type Prompt,
  type Role,
  type Tool,
} from '../pieces';
import { jsonTreeOf, spanOf } from './tree';

const TOOL_LISTS = [[], ['tools'], ['result', 'tools'], ['functions']];
const SCHEMA_KEYS = ['inputSchema', 'input_schema', 'parameters', 'parametersJsonSchema'];
const SYSTEM_KEYS = ['system', 'instructions', 'systemInstruction', 'system_instruction'];
const MESSAGE_KEYS = ['messages', 'input', 'contents'];
const DOCUMENT_TYPES = new Set(['document', 'search_result', 'input_file', 'file']);
/** A saved request holds values, so only the words before one can say that it changes. */
const STAMP_LABEL =
  /\b(?:current (?:date and |date ?)?time|time is|now|today|(?:request|trace)[ _-]?id)\b[^\n\d]{0,24}$/i;

/** A tool list or a request body, in Anthropic's, OpenAI's, Gemini's or MCP's form. Any other JSON gives nothing. */
export function readJsonFile(document: Document): Prompt[] {
  const tree = jsonTreeOf(document);
  if (!tree) return [];
  const tools = TOOL_LISTS.flatMap((path) => itemsOf(findNodeAtLocation(tree, path))).flatMap((node) =>
    toolsAt(document, node),
  );
  const messages = MESSAGE_KEYS.flatMap((key) => child(tree, key) ?? []);
  const model = asString(child(tree, 'model')?.value);
  const system = SYSTEM_KEYS.flatMap((key) => piecesOf(document, child(tree, key), 'system'));
  const isRequest = messages.length > 0 && (model !== '' || system.length > 0 || tools.length > 0);
  if (!isRequest && tools.length === 0) return [];
  const pieces = isRequest
    ? [...system, ...messages.flatMap((node) => piecesOf(document, node, 'user'))]
    : [];
  const prompt = promptAt(document.at(spanOf(tree)), basename(document.file), pieces);
  return [{ ...prompt, tools, model: model || undefined }];
}

/** Undefined where the value defines no tool. */
export function toolOf(sent: JsonObject, place: Located): Tool | undefined {
  const definition = isObject(sent.function) ? sent.function : sent;
  const { name, description } = definition;
  const schema = SCHEMA_KEYS.map((key) => definition[key]).find(isObject);
  // Many settings files list things with a name and parameters. A tool's are a JSON Schema.
  const isTool =
    sent.type === 'function' || (schema && (schema !== definition.parameters || 'type' in schema));
  if (typeof name !== 'string' || !isTool) return undefined;
  const { document, start, end } = place;
  return {
    document,
    start,
    end,
    name,
    description: asString(description),
    schema: schema ?? {},
    sent,
    isMcp: 'inputSchema' in sent,
  };
}

/** The node of a tool's field, where the tool is written out in JSON. */
export function toolNode(
  { document, start }: Tool,
  field: 'name' | 'description' | 'schema',
): Node | undefined {
  const node = document.remember('tool nodes', () => new Map<number, Node>()).get(start);
  const definition = child(node, 'function') ?? node;
  return (field === 'schema' ? SCHEMA_KEYS : [field]).map((key) => child(definition, key)).find(Boolean);
}

export function child(node: Node | undefined, key: string): Node | undefined {
  return node && findNodeAtLocation(node, [key]);
}

function itemsOf(node: Node | undefined): Node[] {
  return node?.type === 'array' ? (node.children ?? []) : [];
}

function toolsAt(document: Document, node: Node): Tool[] {
  const declarations = child(node, 'functionDeclarations') ?? child(node, 'function_declarations');
  if (declarations) return itemsOf(declarations).flatMap((item) => toolsAt(document, item));
  const tool = toolOf(asObject(getNodeValue(node)), document.at(spanOf(node)));
  if (tool) document.remember('tool nodes', () => new Map<number, Node>()).set(tool.start, node);
  return tool ? [tool] : [];
}

/** The text of a message, a list of messages or a part of one. */
function piecesOf(document: Document, node: Node | undefined, role: Role): PromptPart[] {
  if (!node) return [];
  if (node.type === 'array') return itemsOf(node).flatMap((item) => piecesOf(document, item, role));
  if (node.type === 'string') return textPieces(document, node, role);
  if (DOCUMENT_TYPES.has(asString(child(node, 'type')?.value)))
    return [{ ...slotAt(document.at(spanOf(node)), { pace: 'unknown', holds: 'documents' }), role }];
  const named = asString(child(node, 'role')?.value);
  const content = child(node, 'content') ?? child(node, 'parts') ?? child(node, 'text');
  return piecesOf(document, content, named && role !== 'system' ? roleNamed(named) : role);
}

function textPieces(document: Document, node: Node, role: Role): PromptPart[] {
  const span = spanOf(node);
  const text = asString(node.value);
  const stamp = (role === 'system' ? findVolatile(text) : []).find(({ charOffset }) =>
    STAMP_LABEL.test(text.slice(Math.max(0, charOffset - 60), charOffset)),
  );
  // Escapes only lengthen the source, so the value is no earlier there.
  const offset = stamp ? document.slice(span).indexOf(stamp.text, stamp.charOffset) : -1;
  if (!stamp || offset < 0) return [{ ...passageAt(document, span, text), role }];
  const value = document.at({ start: span.start + offset, end: span.start + offset + stamp.text.length });
  const isClock = stamp.kind === 'timestamp';
  const isDay = isClock && !/:|^[\d.]{10,}$/.test(stamp.text);
  return [
    passageAt(document, { start: span.start, end: value.start }, text.slice(0, stamp.charOffset)),
    slotAt(value, { pace: isDay ? 'day' : 'request', holds: isClock ? 'clock' : 'id' }),
    passageAt(
      document,
      { start: value.end, end: span.end },
      text.slice(stamp.charOffset + stamp.text.length),
    ),
  ];
}
