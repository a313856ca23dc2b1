import { COMPACTION_RESERVE_TOKENS } from '../../../agents/claude-code';
import type { Block, Source } from '../../../model/block';
import type { Call, Thread } from '../../../model/trace';
import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import type { BlockDraft } from '../../../messages/block-draft';
import { asString, type JsonObject } from '../../../basics/json';
import { remember } from '../../../basics/remember';
import type { ContentContext } from '../../../messages/shape';

/** A tool call that asks for a sub-agent. */
interface Delegation {
  toolCallId: string;
  thread: Thread;
  title: string;
}

/** What the files of one session share: its threads, and the tool calls that tie them together. */
export class Session implements ContentContext {
  readonly main: Thread;
  /** Of all threads, in the order read. */
  readonly calls: Call[] = [];
  workingFolder = '';
  private readonly threadsByBill = new Map<string, Thread>();
  private readonly toolCalls = new Map<string, Block>();
  private readonly toolResults = new Map<string, Block>();
  private readonly delegations = new Map<string, Delegation>();
  private readonly launchIdsByPrompt = new Map<string, string[]>();
  private readonly launchIdsByAgent = new Map<string, string>();

  constructor(readonly builder: TraceBuilder) {
    this.main = this.addThread(MAIN_THREAD);
  }

  toolCall(id: string): Block | undefined {
    return this.toolCalls.get(id);
  }

  toolResult(id: string): Block | undefined {
    return this.toolResults.get(id);
  }

  addBlocks(drafts: BlockDraft[], source: Source): Block[] {
    return drafts.map((draft) => this.remember(this.builder.addBlock(draft, source)));
  }

  remember(block: Block): Block {
    if (block.toolCallId === undefined) return block;
    if (block.layer === 'assistant') this.toolCalls.set(block.toolCallId, block);
    else if (block.kind === 'toolResult') this.toolResults.set(block.toolCallId, block);
    return block;
  }

  /** A forked sub-agent repeats its parent's replies, which were billed once. A gateway's id can repeat for other calls. */
  addCall(thread: Thread, call: Call): void {
    const bill = `${call.id} ${call.usage?.inputTokens}`;
    if ((this.threadsByBill.get(bill) ?? thread) !== thread) return;
    this.threadsByBill.set(bill, thread);
    this.calls.push(this.builder.addCall(thread, call));
  }

  noteDelegation(toolCallId: string, input: JsonObject, thread: Thread): void {
    const title = [input.subagent_type, input.description].map(asString).filter(Boolean).join(': ');
    this.delegations.set(toolCallId, { toolCallId, thread, title });
    remember(this.launchIdsByPrompt, asString(input.prompt), () => []).push(toolCallId);
  }

  /** A sub-agent is known to have run once its id is reported, or its tool call has succeeded. */
  noteLaunch(toolCallId: string, agentId: string, source: Source): void {
    const delegation = this.delegations.get(toolCallId);
    if (!delegation && !agentId) return;
    this.noteAgent(agentId, toolCallId);
    this.builder.addLaunch(source, {
      threadId: `agent-${agentId || toolCallId}`,
      parentId: (delegation?.thread ?? this.main).id,
      toolCallId,
      title: delegation?.title || `Sub-agent ${agentId}`,
    });
  }

  noteAgent(agentId: string, toolCallId: string): void {
    if (agentId && toolCallId) this.launchIdsByAgent.set(agentId, toolCallId);
  }

  /** Version 1.0 has no agent ids, so there the prompt ties a sub-agent to its launch. */
  addSubAgent(agentId: string, prompt: string): Thread {
    const launch = this.delegations.get(
      this.launchIdsByAgent.get(agentId) ?? this.launchIdsByPrompt.get(prompt)?.pop() ?? '',
    );
    const number = this.builder.trace.threads.length;
    return this.addThread({
      id: `agent-${agentId || number}`,
      parentId: (launch?.thread ?? this.main).id,
      title: launch?.title || `Sub-agent ${agentId || number}`,
      spawnedByToolCallId: launch?.toolCallId,
    });
  }

  private addThread(draft: Omit<Thread, 'calls'>): Thread {
    return this.builder.addThread({ ...draft, compactionReserveTokens: COMPACTION_RESERVE_TOKENS });
  }
}
