import type { Block, Source } from '../../model/block';
import { MAIN_THREAD, type TraceBuilder } from '../reader/builder';
import { Conversation, type ReplyDetails } from '../reader/conversation';
import { draftsOf, type Content } from '../reader/conversation-rows';
import type { Linker } from '../reader/format';

export interface AdkEvent {
  author: string;
  /** The agents above its author, with dots between them. Agents that run in parallel do not see each other's. */
  branch: string;
  invocationId: string;
  timeMs: number | null;
  content: Content;
  /** Where a model wrote it. */
  reply: ReplyDetails | undefined;
  model: string;
  /** For a summary: the times of the events that it stands for. */
  replaces: { fromMs: number; toMs: number } | undefined;
  /** The invocation that it undoes, with all after it. */
  rewindsTo: string;
  source: Source;
}

type Kept = Pick<AdkEvent, 'branch' | 'invocationId' | 'timeMs' | 'source'> & { blocks: Block[] };

interface Agent {
  conversation: Conversation;
  /** How many of the session's events its history has been brought up to. */
  seenCount: number;
}

/** Each agent of a session is a thread: it has its own instructions and tools, and is sent the session's events. */
export class AdkLinker implements Linker<AdkEvent> {
  private readonly agents = new Map<string, Agent>();
  private readonly main: Agent;
  private events: Kept[] = [];

  constructor(private readonly builder: TraceBuilder) {
    this.main = { conversation: new Conversation(builder), seenCount: 0 };
  }

  link(event: AdkEvent): void {
    const { content, source, reply, replaces, rewindsTo, branch, invocationId, timeMs } = event;
    if (rewindsTo) return this.rewind(rewindsTo, source);
    const agent = reply ? this.agentNamed(event.author) : (this.agents.get(event.author) ?? this.main);
    const { conversation } = agent;
    if (reply) this.catchUp(agent, branch);
    conversation.model = event.model || conversation.model;
    const drafts = draftsOf(content, conversation);
    const details = { ...reply, timeMs: this.events.at(-1)?.timeMs };
    const blocks = reply
      ? conversation.reply(drafts, source, details).reply
      : conversation.blocksFrom(drafts, source);
    const kept = { branch, invocationId, timeMs, source, blocks };
    if (replaces) return this.compact(kept, replaces);
    this.events.push(kept);
    if (reply) agent.seenCount++;
  }

  private agentNamed(name: string): Agent {
    const known = this.agents.get(name);
    if (known) return known;
    const thread = { id: `agent-${name}`, parentId: MAIN_THREAD.id, title: name };
    const agent =
      this.agents.size === 0
        ? this.main
        : { conversation: new Conversation(this.builder, thread), seenCount: 0 };
    this.agents.set(name, agent);
    return agent;
  }

  private catchUp(agent: Agent, ownBranch: string): void {
    for (const { branch, blocks, source } of this.events.slice(agent.seenCount)) {
      if (branch && ownBranch && !`${ownBranch}.`.startsWith(`${branch}.`)) continue;
      if (blocks.some(({ kind }) => kind === 'prompt')) agent.conversation.note('prompt', source);
      agent.conversation.append(blocks);
    }
    agent.seenCount = this.events.length;
  }

  private compact(summary: Kept, { fromMs, toMs }: { fromMs: number; toMs: number }): void {
    const upTo = (test: (timeMs: number) => boolean): Kept[] =>
      this.events.filter(({ timeMs }) => test(Number(timeMs)));
    this.restart([
      ...upTo((timeMs) => timeMs < fromMs),
      { ...summary, timeMs: fromMs },
      ...upTo((timeMs) => timeMs > toMs),
    ]);
    for (const { conversation } of this.agents.values()) conversation.noteCompaction(summary.source, true);
  }

  private rewind(invocationId: string, source: Source): void {
    const index = this.events.findIndex((event) => event.invocationId === invocationId);
    if (index < 0) return;
    this.restart(this.events.slice(0, index));
    for (const { conversation } of this.agents.values()) conversation.note('rewind', source);
  }

  private restart(events: Kept[]): void {
    this.events = events;
    for (const agent of this.agents.values()) {
      agent.conversation.history = null;
      agent.seenCount = 0;
    }
  }
}
