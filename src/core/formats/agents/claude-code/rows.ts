import type { JsonObject } from '../../../basics/json';
import type { BlockDraft } from '../../../messages/block-draft';
import type { Source } from '../../../model/block';
import type { StatedTotal } from '../../../model/trace';
import type { RecordContent } from './conversation';
import type { RequestRow, ShapeRow, Snapshot, ToolRow } from './request-rows';

// What is taken from each record of a transcript.

export type Row =
  | NodeRow
  | RequestRow
  | ShapeRow
  | SideCallRow
  | { type: 'sentResults'; source: Source; results: { toolCallId: string; text: string }[] }
  | { type: 'title'; source: Source; title: string; isCustom: boolean }
  | { type: 'total'; source: Source; total: StatedTotal };

/** A record of the conversation's tree. */
export interface NodeRow {
  type: 'node';
  source: Source;
  uuid: string;
  /** Null for a root. Empty where the record does not say. */
  parentUuid: string | null;
  isSidechain: boolean;
  agentId: string | undefined;
  sessionId: string;
  workingFolder: string;
  timeMs: number | null;
  marksResume: boolean;
  content: Content;
}

export type Content =
  | ReplyContent
  | InputContent
  | CompactionContent
  | { type: 'clearing'; toolCallIds: string[] }
  | { type: 'launch'; toolCallId: string; agentId: string }
  | { type: 'nothing' };

/** One of the records of a response. */
export interface ReplyContent {
  type: 'reply';
  id: string;
  model: string;
  requestId: string;
  /** The id of the logged request. */
  requestRef: string;
  clientVersion: string | undefined;
  drafts: BlockDraft[];
  delegations: Delegation[];
  /** The blocks that tell why an attempt was declined. */
  fallbacks: JsonObject[];
  /** Its bill can be read only with the `fallbacks` of the response's other records. */
  response: JsonObject;
}

/** A tool call that asks for a sub-agent. */
export interface Delegation {
  toolCallId: string;
  title: string;
  prompt: string;
}

/** Anything else that is sent: a prompt, a tool's result, an attachment, or a reply that Claude Code wrote itself. */
export interface InputContent {
  type: 'input';
  drafts: BlockDraft[];
  slot: RecordContent['slot'];
  event: 'prompt' | 'tool-loaded' | undefined;
  loadsTools: string[] | undefined;
  /** Of a tool's result, unless it failed with no sign that a sub-agent ran. */
  launch: { toolCallId: string; agentId: string } | undefined;
  setUp: SetUp | undefined;
}

/** What an attachment records of the requests from here on. */
export type SetUp =
  | { type: 'snapshot'; snapshot: Snapshot }
  | { type: 'deferredTools'; tools: ToolRow[] }
  | { type: 'model'; modelId: string };

export interface CompactionContent {
  type: 'compaction';
  isAutomatic: boolean;
  tokensAfter: number | null;
  loadsTools: string[];
  /** Records that are still sent, after the one named as their anchor: as a list, or as a first and a last. */
  preserved: { anchorUuid: string } & ({ uuids: string[] } | { headUuid: string; tailUuid: string });
}

/** A call that leaves no reply in the transcript is three records: what was sent, its prompt, and what came back. */
export type SideCallRow = { source: Source } & (
  | { type: 'sideRequest'; model: string; timeMs: number | null; lastUuid: string }
  | { type: 'sidePrompt'; texts: string[] }
  | { type: 'sideResponse'; id: string; purpose: string; response: JsonObject }
);
