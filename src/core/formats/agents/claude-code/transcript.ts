import type { Source } from '../../../model/block';
import type { Thread } from '../../../model/trace';
import { noteSummaryCall } from '../../reader/bills';
import { clearingOf, wasCleared } from './cleared-results';
import { append, eventAt, firstTip, passThrough, type RecordContent, type Tip } from './conversation';
import { Replies } from './replies';
import { RequestRecords } from './request-records';
import type { CompactionContent, InputContent, NodeRow, Row, SetUp } from './rows';
import type { Session } from './session';

/** Records from before a compaction that are still sent, after the record named as their anchor. */
interface Preserved {
  anchorUuid: string;
  uuids: string[];
}

/** Links the rows of one file of a session: the main transcript, or a sub-agent's. */
export class Transcript {
  private readonly tips = new Map<string, Tip>();
  private readonly requests: RequestRecords;
  private readonly replies: Replies;
  private thread: Thread | undefined;
  /** File order stands in for a parent that is missing. Version 1.0 mixes sub-agents into the file. */
  private lastOwnTip: Tip | undefined;
  private lastInlineTip: Tip | undefined;
  /** Nearly every record follows the one before it, which spares a look-up. */
  private latestUuid = '';
  private latestTip: Tip | undefined;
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

  link(row: Row): void {
    if (row.type === 'node') this.linkNode(row);
    else if (row.type === 'request') this.requests.addRequest(row);
    else if (row.type === 'shape') this.requests.addShape(row);
    else if (row.type === 'sentResults') {
      const cleared = row.results.filter((result) => wasCleared(result, this.session));
      if (cleared.length > 0)
        this.lastOwnTip?.step.entries.push(clearingOf(cleared, row.source, this.session));
    }
  }

  private linkNode(row: NodeRow): void {
    this.session.builder.trace.workingFolder ||= row.workingFolder;
    const { uuid } = row;
    // A resumed session can write its earlier records again.
    if (this.tips.has(uuid)) return;
    const isInline = this.isInline(row);
    this.hasMainRecords ||= !row.isSidechain;
    let tip = this.follow(row, this.parentOf(row, isInline));
    if (uuid === this.preserved?.anchorUuid) tip = this.appendPreserved(tip, this.preserved.uuids);
    if (uuid) this.tips.set(uuid, tip);
    this.latestUuid = uuid;
    this.latestTip = uuid ? tip : undefined;
    if (isInline) this.lastInlineTip = tip;
    else this.lastOwnTip = tip;
  }

  private isInline({ isSidechain, agentId }: NodeRow): boolean {
    // With an agent id and no main conversation, the named file is a sub-agent's own.
    return this.isNamedFile && isSidechain && (agentId === undefined || this.hasMainRecords);
  }

  private parentOf(row: NodeRow, isInline: boolean): Tip {
    const { parentUuid } = row;
    // Clearing the context can start a new root in the same file.
    if (parentUuid !== null) {
      const known = parentUuid === this.latestUuid ? this.latestTip : this.tips.get(parentUuid);
      const parent = known ?? (isInline ? this.lastInlineTip : this.lastOwnTip);
      if (parent) return parent;
    }
    if (isInline) return firstTip(this.addSubAgent(row));
    this.thread ??= this.isNamedFile ? this.session.main : this.addSubAgent(row);
    return firstTip(this.thread);
  }

  private addSubAgent({ agentId = '', content }: NodeRow): Thread {
    return this.session.addSubAgent(agentId, (content.type === 'input' && content.drafts[0]?.text) || '');
  }

  private follow({ content, source, timeMs, marksResume }: NodeRow, parent: Tip): Tip {
    if (marksResume) this.replies.noteResume(source);
    switch (content.type) {
      case 'reply':
        return this.replies.link(content, parent, source, timeMs);
      case 'input':
        if (content.setUp) this.noteSetUp(content.setUp, source);
        if (content.setUp && content.drafts.length === 0) return passThrough(parent);
        return append(parent, this.addInput(content, source), timeMs);
      case 'compaction':
        return this.compact(content, parent.step.thread, source, timeMs);
      case 'clearing': {
        const results = content.toolCallIds.map((toolCallId) => ({ toolCallId, text: '[Cleared]' }));
        return append(parent, clearingOf(results, source, this.session), timeMs);
      }
      case 'launch':
        this.session.noteLaunch(content.toolCallId, content.agentId, source);
        return passThrough(parent);
      case 'nothing':
        return passThrough(parent);
    }
  }

  private addInput({ drafts, slot, event, loadsTools, launch }: InputContent, source: Source): RecordContent {
    const blocks = this.session.addBlocks(drafts, source);
    if (launch) this.session.noteLaunch(launch.toolCallId, launch.agentId, source);
    return { blocks, slot, event: event && eventAt(event, source), replacements: undefined, loadsTools };
  }

  private noteSetUp(setUp: SetUp, source: Source): void {
    if (setUp.type === 'snapshot') this.requests.addSnapshot(setUp.snapshot, source);
    else if (setUp.type === 'deferredTools') this.requests.addDeferredTools(setUp.tools, source);
    else this.replies.noteModel(setUp.modelId);
  }

  private compact(compaction: CompactionContent, thread: Thread, source: Source, timeMs: number | null): Tip {
    const { isAutomatic, tokensAfter, loadsTools, preserved } = compaction;
    this.preserved = 'uuids' in preserved ? preserved : this.preservedBetween(preserved);
    thread.compactedTo = { tokens: tokensAfter };
    noteSummaryCall(thread);
    const event = { ...eventAt('compaction', source), isAutomatic };
    return append(
      firstTip(thread),
      { blocks: [], slot: 'lead', event, replacements: undefined, loadsTools },
      timeMs,
    );
  }

  private preservedBetween(segment: {
    anchorUuid: string;
    headUuid: string;
    tailUuid: string;
  }): Preserved | undefined {
    if (!this.tips.has(segment.headUuid)) return undefined;
    const all = [...this.tips.keys()];
    const uuids = all.slice(all.lastIndexOf(segment.headUuid), all.lastIndexOf(segment.tailUuid) + 1);
    return { anchorUuid: segment.anchorUuid, uuids };
  }

  private appendPreserved(anchor: Tip, uuids: string[]): Tip {
    const known = [...new Set(uuids)].filter((uuid) => this.tips.has(uuid));
    const blocks = known.flatMap((uuid) => this.tips.get(uuid)?.blocks ?? []);
    const entry = {
      blocks,
      slot: 'lead',
      event: undefined,
      replacements: undefined,
      loadsTools: undefined,
    } as const;
    const tip = append(anchor, entry, anchor.timeMs);
    // Later records may name a preserved one as their parent, and must not reach behind the compaction.
    for (const uuid of known) this.tips.set(uuid, { ...tip, blocks: this.tips.get(uuid)?.blocks ?? [] });
    this.preserved = undefined;
    return { ...tip, blocks: anchor.blocks };
  }
}
