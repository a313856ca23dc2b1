import { agentOf } from '../../agents';
import { outcomeOf, outputStartOf, beforeFooterOf } from '../../agents/tools';
import type { BlockDraft } from '../../messages/block-draft';
import { labelOf } from '../../messages/labels';
import { setupEntriesIn } from '../../messages/setup-entries';
import type { Block, Place, Source } from '../../model/block';
import { preview } from '../../wording/quantities';
import { addCounts, sameInAll, type TextMeasure } from '../../model/tokens';
import {
  MOST_PROBLEMS,
  type Call,
  type Launch,
  type Problem,
  type StatedTotal,
  type Thread,
  type Trace,
} from '../../model/trace';
import { measureText } from '../../tokens/estimate';
import { ExactCounts } from './exact-counts';
import { HiddenThinking } from './hidden-thinking';
import { RunChoice } from './run-choice';

const NO_FRAMING = sameInAll(0);
// Guesses at how much of each kind a rule needs. They bound the memory, and cut nothing that is shown.
const MOST_KEPT_CHARS = 64_000;
const MOST_KEPT_CALL_CHARS = 4000;
const MOST_KEPT_RESULT_CHARS = 400;
const MOST_KEPT_ERROR_CHARS = 4000;
/** A guess. A system prompt with a timestamp in it is a new one at each request. */
const MOST_KEPT_SYSTEM_PROMPTS = 100;
const STATED_FIGURES = ['inputTokens', 'outputTokens', 'costUsd'] as const;

/** Rules read prose, what a tool was asked, and how it failed. Anything else is read again on demand. */
function mostKeptChars(draft: BlockDraft): number {
  if (draft.kind === 'toolCall') return MOST_KEPT_CALL_CHARS;
  if (draft.kind === 'toolResult') return draft.isError ? MOST_KEPT_ERROR_CHARS : MOST_KEPT_RESULT_CHARS;
  return isProse(draft) ? MOST_KEPT_CHARS : 0;
}

function isProse({ layer, kind, label }: BlockDraft): boolean {
  if (kind === 'prompt' || kind === 'plan') return true;
  if (kind !== 'text') return false;
  return layer === 'assistant' || layer === 'summary' || (layer === 'memory' && !label?.endsWith(' listing'));
}

/** The one way in which a reader adds to a trace. */
export class TraceBuilder {
  readonly trace: Trace & { amended: Call[] };
  readonly exactCounts = new ExactCounts();
  readonly hiddenThinking = new HiddenThinking();
  readonly runs: RunChoice;
  private readonly callIds = new Set<string>();
  private readonly launchedIds = new Set<string>();
  private readonly threadIds = new Set<string>();
  private keptSystemPrompts = 0;

  constructor(
    file: string,
    format: Trace['format'],
    private readonly keepsAllText = false,
  ) {
    const { id, name, holdsCredentials } = format;
    this.trace = {
      file,
      format: { id, name, holdsCredentials },
      title: null,
      threads: [],
      blocks: [],
      amended: [],
      problems: [],
      launches: [],
      stated: { inputTokens: 0, outputTokens: 0, costUsd: 0 },
    };
    this.runs = new RunChoice(this.trace);
  }

  addBlock(draft: BlockDraft, source: Source): Block {
    const { text, rendered, framing = NO_FRAMING } = draft;
    const isResult = draft.kind === 'toolResult';
    const outputStart = isResult ? outputStartOf(text) : 0;
    const output = outputStart > 0 ? measureText(text.slice(outputStart)) : undefined;
    const measure = output ? joined(measureText(text.slice(0, outputStart)), output) : measureText(text);
    const beforeFooter = isResult ? beforeFooterOf(text) : undefined;
    const keepsText =
      this.keepsAllText || text.length <= mostKeptChars(draft) || this.isOwnSystemPrompt(draft);
    // Every field is set, so that all blocks have one shape in the engine.
    const block: Block = {
      id: this.trace.blocks.length,
      layer: draft.layer,
      kind: draft.kind,
      label: preview(labelOf(draft)) || '(empty)',
      size: addCounts(draft.size ?? (rendered === undefined ? measure : measureText(rendered)), framing),
      bytes: measure.bytes,
      hash: measure.hash,
      outputHash: beforeFooter === undefined ? output?.hash : measureText(beforeFooter).hash,
      outcome: isResult ? outcomeOf(text, draft.isError === true, draft.toolName) : undefined,
      setup: setupEntriesIn(draft),
      source,
      text: keepsText ? text : undefined,
      toolName: draft.toolName,
      toolCallId: draft.toolCallId,
      path: draft.path,
      tool: draft.tool,
      description: draft.description,
      body: output ? { start: outputStart, end: text.length } : draft.body,
      isError: draft.isError,
      isSizeUnknown: draft.isSizeUnknown,
      isCounted: draft.isCounted,
    };
    this.trace.blocks.push(block);
    if (draft.exact) this.exactCounts.add(block, rendered ?? text, framing.o200k, draft.exact);
    return block;
  }

  /** An agent builder's system prompt holds their rules. That of a coding agent is not the user's. */
  private isOwnSystemPrompt({ layer, kind, label, text }: BlockDraft): boolean {
    if (layer !== 'system' || kind !== 'text' || label === 'Reminder' || text.length > MOST_KEPT_CHARS)
      return false;
    return !agentOf(this.trace) && this.keptSystemPrompts++ < MOST_KEPT_SYSTEM_PROMPTS;
  }

  /** For a block whose text the source does not give back, such as a note of our own. */
  addBlockWithText(draft: BlockDraft, source: Source): Block {
    const block = this.addBlock(draft, source);
    block.text = draft.text;
    return block;
  }

  addThread(draft: Omit<Thread, 'calls'>): Thread {
    const thread = { ...draft, id: claimId(this.threadIds, draft.id), calls: [] };
    this.trace.threads.push(thread);
    return thread;
  }

  /** A sub-agent that is given more work later was still started once. */
  addLaunch({ file, line }: Place, launch: Omit<Launch, keyof Place>): void {
    if (this.launchedIds.has(launch.threadId)) return;
    this.launchedIds.add(launch.threadId);
    this.trace.launches.push({ ...launch, file, line });
  }

  /** For a running total. One that has been reset does not lower what was stated before. */
  stateTotal(total: Partial<StatedTotal>): void {
    const { stated } = this.trace;
    for (const name of STATED_FIGURES) stated[name] = Math.max(stated[name], total[name] ?? 0);
  }

  /** For what is stated of one call, or of one file of several. */
  statePart(part: Partial<StatedTotal>): void {
    for (const name of STATED_FIGURES) this.trace.stated[name] += part[name] ?? 0;
  }

  addCall(thread: Thread, call: Call): Call {
    const id = claimId(this.callIds, call.id);
    if (id !== call.id) this.amend(call, { id });
    thread.calls.push(call);
    thread.compactedTo = undefined;
    return call;
  }

  amend(call: Call, changes: Partial<Call>): void {
    this.trace.amended.push(Object.assign(call, changes));
  }

  /** For a trace that gives the provider's id only after the reply. */
  renameCall(call: Call, id: string): void {
    this.amend(call, { id: claimId(this.callIds, id) });
  }

  /** For what was skipped, and may have held a bill. */
  addProblem({ file, line }: Place, message: string): void {
    this.list({ file, line, message });
  }

  /** For what the user should know, where no bill is lost. */
  addNote({ file, line }: Place, message: string): void {
    this.list({ file, line, message, isNote: true });
  }

  private list(problem: Problem): void {
    const { problems } = this.trace;
    const rest = problems[MOST_PROBLEMS];
    if (rest) rest.isNote &&= problem.isNote;
    else if (problems.length < MOST_PROBLEMS) problems.push(problem);
    else problems.push({ ...problem, message: 'More problems follow from here on, and are not listed.' });
  }
}

/** Measuring a result in two parts gives the hash of its output without a second pass over it. */
function joined(envelope: TextMeasure, output: TextMeasure): TextMeasure {
  const { claudeOld, claudeNew, o200k } = addCounts(envelope, output);
  const hash = (Math.imul(envelope.hash, 31) + output.hash) | 0;
  return { claudeOld, claudeNew, o200k, bytes: envelope.bytes + output.bytes, hash };
}

function claimId(taken: Set<string>, wanted: string): string {
  const count = taken.size;
  let id = wanted;
  for (let suffix = count; taken.add(id).size === count; suffix++) id = `${wanted}#${suffix}`;
  return id;
}

export const MAIN_THREAD = { id: 'main', parentId: null, title: 'Main agent' };
