import { COMPACTION_RESERVE_TOKENS } from '../../../agents/claude-code';
import type { Block, Source } from '../../../model/block';
import type { Thread } from '../../../model/trace';
import { MAIN_THREAD, type TraceBuilder } from '../../reader/builder';
import type { BlockDraft } from '../../../messages/block-draft';
import { asString, type JsonObject } from '../../../basics/json';
import type { ContentContext } from '../../../messages/shape';

/** The tool call that started a sub-agent. */
interface Launch {
  toolCallId: string;
  thread: Thread;
  title: string;
}

/** What the files of one session share: its threads, and the tool calls that tie them together. */
export class Session implements ContentContext {
  readonly main: Thread;
  workingFolder = '';
  private readonly toolCalls = new Map<string, Block>();
  private readonly toolResults = new Map<string, Block>();
  private readonly launches = new Map<string, Launch>();
  private readonly launchIdsByPrompt = new Map<string, string>();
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

  noteLaunch(toolCallId: string, input: JsonObject, thread: Thread): void {
    const title = [input.subagent_type, input.description].map(asString).filter(Boolean).join(': ');
    this.launches.set(toolCallId, { toolCallId, thread, title });
    this.launchIdsByPrompt.set(asString(input.prompt), toolCallId);
  }

  noteAgent(agentId: string, toolCallId: string): void {
    if (agentId && toolCallId) this.launchIdsByAgent.set(agentId, toolCallId);
  }

  /** Version 1.0 has no agent ids, so there the prompt ties a sub-agent to its launch. */
  addSubAgent(agentId: string, prompt: string): Thread {
    const launch = this.launches.get(
      this.launchIdsByAgent.get(agentId) ?? this.launchIdsByPrompt.get(prompt) ?? '',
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
