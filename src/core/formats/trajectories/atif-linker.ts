import { fileNameOf } from '../../basics/file-name';
import type { Source } from '../../model/block';
import type { StatedTotal } from '../../model/trace';
import type { ListRow } from '../logs/list-rows';
import { MessageList } from '../logs/message-list';
import type { TraceBuilder } from '../reader/builder';
import { Conversation } from '../reader/conversation';
import { linkRow, type ConversationRow } from '../reader/conversation-rows';
import type { Linker } from '../reader/format';

export interface Trajectory {
  type: 'trajectory';
  id: string;
  sessionId: string;
  agentName: string;
  total: StatedTotal;
  source: Source;
  rows: Iterable<Row>;
}

/** Another file: a sub-agent's, or without `launchId` the trajectory's own continuation. */
interface Reference {
  type: 'reference';
  path: string;
  launchId?: string;
}

/** A trajectory among the rows of another is a sub-agent's. */
export type Row = ListRow | Trajectory | Reference | (ConversationRow & { type: 'launch' | 'compaction' });

export class AtifLinker implements Linker<Trajectory> {
  /** By file name. */
  private readonly references = new Map<string, Reference & { owner: Conversation }>();

  constructor(private readonly builder: TraceBuilder) {}

  link(trajectory: Trajectory): void {
    const { builder } = this;
    const { file, byteOffset } = trajectory.source;
    const reference = file === builder.trace.file ? undefined : this.references.get(fileNameOf(file));
    if (reference?.launchId) this.addSubAgent(trajectory, reference.owner, reference.launchId);
    else if (reference) {
      // A continuation repeats all that its calls were given.
      reference.owner.preamble = reference.owner.history = null;
      this.add(trajectory, reference.owner);
    } else {
      const run = builder.runs.offer(byteOffset, trajectory.sessionId || trajectory.agentName);
      if (builder.runs.takes(run, trajectory.source)) this.add(trajectory, new Conversation(builder));
    }
  }

  sideFiles(): Promise<string[]> {
    return Promise.resolve([...this.references.values()].map(({ path }) => path));
  }

  private addSubAgent(trajectory: Trajectory, parent: Conversation, spawnedByToolCallId?: string): void {
    const id = trajectory.id || trajectory.sessionId || 'sub-agent';
    const thread = { id, parentId: parent.thread.id, title: trajectory.agentName || id, spawnedByToolCallId };
    this.add(trajectory, new Conversation(this.builder, thread));
  }

  private add({ total, rows }: Trajectory, conversation: Conversation): void {
    const list = new MessageList(conversation);
    this.builder.stateTotal(total);
    for (const row of rows) {
      if (row.type === 'trajectory') this.addSubAgent(row, conversation);
      else if (row.type === 'reference') this.refer(row, conversation);
      else if (row.type === 'launch' || row.type === 'compaction') linkRow(conversation, row);
      else list.link(row);
    }
  }

  private refer(reference: Reference, owner: Conversation): void {
    const name = fileNameOf(reference.path);
    if (name && !this.references.has(name)) this.references.set(name, { ...reference, owner });
  }
}
