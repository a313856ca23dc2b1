import {
  asArray,
  asCount,
  asObject,
  asObjects,
  asString,
  asStrings,
  asTimeMs,
  type JsonObject,
} from '../../../basics/json';
import { toolDefinitionDraft } from '../../../messages/anthropic-content';
import type { BlockDraft } from '../../../messages/block-draft';
import { ttlOf } from '../../../messages/cache-markers';
import { partsOf } from '../../../messages/drafts';
import type { Source } from '../../../model/block';
import { settingsOf } from '../../logs/settings';

// What is taken from the records that describe a request beside its messages.

export interface ToolRow {
  name: string;
  isDeferred: boolean;
  draft: BlockDraft;
}

/** A system prompt with its tools, which logged requests name by its hash. */
export interface ShapeRow {
  type: 'shape';
  source: Source;
  hash: string;
  systemTexts: string[];
  tools: ToolRow[];
}

export interface RequestRow {
  type: 'request';
  source: Source;
  id: string;
  shapeHash: string;
  settings: Record<string, string>;
  timeMs: number | null;
  /** A `path` is a list and an index in it, such as "tools 3". It is null for the last message. */
  markers: { path: string | null; ttl: string | null }[] | undefined;
}

/** Versions without a request log attach the system prompt, at first without the tools. */
export interface Snapshot {
  prefix: string;
  text: string;
  tools: ToolRow[] | undefined;
}

export function toolRowOf(tool: JsonObject): ToolRow {
  return {
    name: asString(tool.name),
    isDeferred: tool.defer_loading === true,
    draft: toolDefinitionDraft(tool),
  };
}

export function shapeRowOf(record: JsonObject, source: Source): ShapeRow {
  const { system, tools } = asObject(record.shape);
  return {
    type: 'shape',
    source,
    hash: asString(record.shapeHash),
    systemTexts: partsOf(system).map((part) => asString(part.text)),
    tools: asObjects(tools).map(toolRowOf),
  };
}

export function requestRowOf(record: JsonObject, source: Source): RequestRow {
  return {
    type: 'request',
    source,
    id: asString(record.id),
    shapeHash: asString(record.shapeHash),
    settings: settingsOf(asObject(record.params)),
    timeMs: asTimeMs(record.timestamp),
    markers: markersOf(record),
  };
}

function markersOf(record: JsonObject): RequestRow['markers'] {
  if (!Array.isArray(record.cacheControl)) return undefined;
  const lastMessage = asCount(record.keep) + asArray(record.tail).length - 1;
  return asObjects(record.cacheControl).map(({ path, value }) => {
    const [list, index] = asArray(path);
    const isLast = list === 'messages' && index === lastMessage;
    return { path: isLast ? null : `${asString(list)} ${asCount(index)}`, ttl: ttlOf(asObject(value)) };
  });
}

export function snapshotOf({ cliPrefix, systemPrompt, tools }: JsonObject): Snapshot {
  return {
    prefix: asString(cliPrefix),
    text: asStrings(systemPrompt).join('\n\n'),
    tools: Array.isArray(tools)
      ? tools.map((tool) => toolRowOf(asObject(asObject(tool).schema ?? tool)))
      : undefined,
  };
}
