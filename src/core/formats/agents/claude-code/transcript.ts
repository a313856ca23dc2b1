import type { Source } from '../../../model/block';
import type { Thread } from '../../../model/trace';
import {
  asCount,
  asKeyword,
  asObject,
  asString,
  asStrings,
  asTimeMs,
  type JsonObject,
} from '../../../basics/json';
import { draftsOfPart } from '../../../messages/anthropic-content';
import { partsOf } from '../../../messages/drafts';
import { append, eventAt, firstTip, type RecordContent, type Tip } from './conversation';
import { attachmentEntry, blobEntry, systemEntry, userEntry } from './entries';
import { Replies } from './replies';
import { RequestRecords } from './request-records';
import type { Session } from './session';

const SYNTHETIC_MODEL = '<synthetic>';
const LINKED_TYPES = new Set(['user', 'assistant', 'attachment', 'system', 'progress']);

/** Records from before a compaction that are still sent, after the record named as their anchor. */
interface Preserved {
  anchorUuid: string;
  uuids: string[];
}

/** Reads one file of a session: the main transcript, or a sub-agent's. */
export class Transcript {
  private readonly tips = new Map<string, Tip>();
  private readonly requests: RequestRecords;
  private readonly replies: Replies;
  private thread: Thread | undefined;
  /** File order stands in for a parent that is missing. Version 1.0 mixes sub-agents into the file. */
  private readonly lastTips: { own?: Tip; inline?: Tip } = {};
  /** Nearly every record follows the one before it, which spares a look-up. */
  private latest: { uuid: string; tip: Tip } | undefined;
  private preserved: Preserved | undefined;
  private hasMainRecords = false;

  constructor(
    private readonly session: Session,
    private readonly isNamedFile: boolean,
  ) {
    this.requests = new RequestRecords(session.builder);
    this.replies = new Replies(session, this.requests);
  }

  tipOf(uuid: string): Tip | undefined {
    return this.tips.get(uuid);
  }

  read(record: JsonObject, source: Source): void {
    const type = LINKED_TYPES.has(record.type as string) ? (record.type as string) : asKeyword(record.type);
    if (LINKED_TYPES.has(type)) this.readLinked(type === record.type ? record : { ...record, type }, source);
    else if (record.type === 'api-request') this.requests.readRequest(record);
    else if (record.type === 'api-request-shape') this.requests.readShape(record, source);
    else if (record.type === 'api-request-blob') this.readBlob(record, source);
  }

  private readLinked(record: JsonObject, source: Source): void {
    const uuid = asString(record.uuid);
    // A resumed session can write its earlier records again.
    if (this.tips.has(uuid)) return;
    const lane = this.isInline(record) ? 'inline' : 'own';
    let tip = this.follow(record, this.parentOf(record, lane), source);
    if (uuid === this.preserved?.anchorUuid) tip = this.appendPreserved(tip, this.preserved.uuids);
    if (uuid) this.tips.set(uuid, tip);
    this.latest = uuid ? { uuid, tip } : undefined;
    this.lastTips[lane] = tip;
  }

  private isInline(record: JsonObject): boolean {
    if (!this.isNamedFile || record.isSidechain !== true) return false;
    // With an agent id and no main conversation, the named file is a sub-agent's own.
    return record.agentId === undefined || this.hasMainRecords;
  }

  private parentOf(record: JsonObject, lane: 'own' | 'inline'): Tip {
    this.hasMainRecords ||= record.isSidechain !== true;
    const { parentUuid } = record;
    const isBoundary = record.subtype === 'compact_boundary';
    const wanted = asString(isBoundary ? record.logicalParentUuid : parentUuid);
    const known = wanted === this.latest?.uuid ? this.latest.tip : this.tips.get(wanted);
    // Clearing the context can start a new root in the same file.
    const isRoot = parentUuid === null && !isBoundary;
    const parent = known ?? (isRoot ? undefined : this.lastTips[lane]);
    if (parent) return parent;
    const prompt = asString(partsOf(asObject(record.message).content)[0]?.text);
    const subAgent = (): Thread => this.session.addSubAgent(asString(record.agentId), prompt);
    if (lane === 'inline') return firstTip(subAgent());
    this.thread ??= this.isNamedFile ? this.session.main : subAgent();
    return firstTip(this.thread);
  }

  private follow(record: JsonObject, parent: Tip, source: Source): Tip {
    if (record.subtype === 'compact_boundary') return this.compact(record, parent, source);
    const isReply = record.type === 'assistant' && asObject(record.message).model !== SYNTHETIC_MODEL;
    if (isReply) return this.replies.read(record, parent, source);
    if (marksResume(record)) this.replies.noteResume(source);
    const entry = this.entryOf(record, source);
    return entry ? append(parent, entry, asTimeMs(record.timestamp)) : { ...parent, blocks: [] };
  }

  private entryOf(record: JsonObject, source: Source): RecordContent | null {
    switch (record.type) {
      case 'user':
        return userEntry(record, source, this.session);
      case 'system':
        return systemEntry(record, source, this.session);
      case 'assistant':
        return this.syntheticEntry(record, source);
      case 'attachment':
        this.noteAttachment(asObject(record.attachment), source);
        return attachmentEntry(record, source, this.session);
      default:
        this.noteProgress(record, source);
        return null;
    }
  }

  /** A reply that Claude Code wrote itself is no call, but is sent on unless it reports an error. */
  private syntheticEntry(record: JsonObject, source: Source): RecordContent | null {
    if (record.isApiErrorMessage === true) return null;
    const drafts = partsOf(asObject(record.message).content).flatMap((part) =>
      draftsOfPart(part, 'assistant', this.session),
    );
    return { blocks: this.session.addBlocks(drafts, source), slot: 'prompt' };
  }

  /** An interrupted sub-agent returns no id, and only its progress shows that it ran. */
  private noteProgress({ data, parentToolUseID }: JsonObject, source: Source): void {
    const { type, agentId } = asObject(data);
    if (type === 'agent_progress' && agentId)
      this.session.noteLaunch(asString(parentToolUseID), asString(agentId), source);
  }

  private noteAttachment(attachment: JsonObject, source: Source): void {
    if (attachment.type === 'prompt_snapshot') this.requests.readSnapshot(attachment, source);
    else if (attachment.type === 'deferred_tools_record') this.requests.readDeferredTools(attachment, source);
    else if (attachment.type === 'model')
      this.replies.noteModel(asString(asObject(attachment.identity).modelId));
  }

  private readBlob(record: JsonObject, source: Source): void {
    const entry = blobEntry(record, source, this.session);
    if (entry) this.lastTips.own?.step.entries.push(entry);
  }

  private compact(record: JsonObject, { step }: Tip, source: Source): Tip {
    const metadata = asObject(record.compactMetadata);
    this.preserved = this.preservedBy(metadata);
    step.thread.compactedTo = { tokens: asCount(metadata.postTokens) || null };
    const event = { ...eventAt('compaction', source), isAutomatic: metadata.trigger === 'auto' };
    const loadsTools = asStrings(metadata.preCompactDiscoveredTools);
    return append(
      firstTip(step.thread),
      { blocks: [], slot: 'lead', event, loadsTools },
      asTimeMs(record.timestamp),
    );
  }

  private preservedBy(metadata: JsonObject): Preserved | undefined {
    const messages = asObject(metadata.preservedMessages);
    if (messages.anchorUuid)
      return { anchorUuid: asString(messages.anchorUuid), uuids: asStrings(messages.uuids) };
    const { anchorUuid, headUuid, tailUuid } = asObject(metadata.preservedSegment);
    if (!this.tips.has(asString(headUuid))) return undefined;
    const all = [...this.tips.keys()];
    const uuids = all.slice(all.indexOf(asString(headUuid)), all.indexOf(asString(tailUuid)) + 1);
    return { anchorUuid: asString(anchorUuid), uuids };
  }

  private appendPreserved(anchor: Tip, uuids: string[]): Tip {
    const known = [...new Set(uuids)].filter((uuid) => this.tips.has(uuid));
    const blocks = known.flatMap((uuid) => this.tips.get(uuid)?.blocks ?? []);
    const tip = append(anchor, { blocks, slot: 'lead' }, anchor.timeMs);
    // Later records may name a preserved one as their parent, and must not reach behind the compaction.
    for (const uuid of known) this.tips.set(uuid, { ...tip, blocks: this.tips.get(uuid)?.blocks ?? [] });
    this.preserved = undefined;
    return { ...tip, blocks: anchor.blocks };
  }
}

/** No record says that a session was resumed. An exit that more calls follow shows it, and so does a start-up hook. */
function marksResume({ attachment, data, message }: JsonObject): boolean {
  if (asObject(attachment ?? data).hookName === 'SessionStart:resume') return true;
  return asString(asObject(message).content).startsWith('<command-name>/exit<');
}
