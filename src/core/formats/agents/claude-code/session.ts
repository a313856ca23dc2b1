import type { Block, Source } from '../../../model/block';
import type { Call, Thread } from '../../../model/trace';
import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import type { BlockDraft } from '../../../messages/block-draft';
import { remember } from '../../../basics/remember';
import { tieToCall } from '../../../messages/drafts';
import type { Delegation } from './rows';

/** What the files of one session share: its threads, and the tool calls that tie them together. */
export class Session {
  readonly main: Thread;
  /** Of all threads, in the order read. */
  readonly calls: Call[] = [];
  private readonly firstBills = new Map<string, { thread: Thread; inputTokens: number | undefined }>();
  private readonly toolCalls = new Map<string, Block>();
  private readonly toolResults = new Map<string, Block>();
  private indexedBlockCount = 0;
  private readonly delegations = new Map<string, { toolCallId: string; title: string; thread: Thread }>();
  private readonly launchIdsByPrompt = new Map<string, string[]>();
  private readonly launchIdsByAgent = new Map<string, string>();

  constructor(readonly builder: TraceBuilder) {
    this.main = builder.addThread(MAIN_THREAD);
  }

  toolCall(id: string): Block | undefined {
    return this.toolCalls.get(id);
  }

  /** Few sessions ask, so results are indexed only then. */
  toolResult(id: string): Block | undefined {
    const { blocks } = this.builder.trace;
    for (const block of blocks.slice(this.indexedBlockCount))
      if (block.kind === 'toolResult' && block.toolCallId !== undefined)
        this.toolResults.set(block.toolCallId, block);
    this.indexedBlockCount = blocks.length;
    return this.toolResults.get(id);
  }

  addBlocks(drafts: BlockDraft[], source: Source): Block[] {
    return drafts.map((draft) => {
      const call =
        draft.layer !== 'assistant' && draft.toolCallId !== undefined && this.toolCall(draft.toolCallId);
      if (call) tieToCall(draft, call);
      const block = this.builder.addBlock(draft, source);
      if (block.layer === 'assistant' && block.toolCallId !== undefined)
        this.toolCalls.set(block.toolCallId, block);
      return block;
    });
  }

  /** A forked sub-agent repeats its parent's replies, which were billed once. A gateway's id can repeat for other calls. */
  addCall(thread: Thread, call: Call): void {
    const inputTokens = call.usage?.inputTokens;
    const first = this.firstBills.get(call.id);
    if (first && first.thread !== thread && first.inputTokens === inputTokens) return;
    if (!first) this.firstBills.set(call.id, { thread, inputTokens });
    this.calls.push(this.builder.addCall(thread, call));
  }

  noteDelegation({ toolCallId, title, prompt }: Delegation, thread: Thread): void {
    this.delegations.set(toolCallId, { toolCallId, thread, title });
    remember(this.launchIdsByPrompt, prompt, () => []).push(toolCallId);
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
    return this.builder.addThread({
      id: `agent-${agentId || number}`,
      parentId: (launch?.thread ?? this.main).id,
      title: launch?.title || `Sub-agent ${agentId || number}`,
      spawnedByToolCallId: launch?.toolCallId,
    });
  }
}
