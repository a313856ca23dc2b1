import { fileNameOf } from '../../basics/file-name';
import type { Action } from '../activity/actions';
import type { CallFacts, Carried, Instruction, ThreadFacts } from '../facts';
import { slotAtCall, windowOf } from '../window';

/** A file that was only read counts as in use for this many calls. */
const RECENT_CALLS = 15;

interface FileInUse {
  path: string;
  wasEdited: boolean;
  lastUse: Action;
  isMentioned: boolean;
}

/** What the window after a compaction still says of the one before it. It is judged by words, not meaning. */
export interface CompactionLoss {
  before: CallFacts;
  after: CallFacts;
  summaries: Carried[];
  /** False where the summary is encrypted, missing or too long to keep. Then nothing is known to be lost. */
  isSummaryReadable: boolean;
  /** The person's own, that the window before still held. */
  constraints: { instruction: Instruction; isMentioned: boolean }[];
  /** The latest first. */
  files: FileInUse[];
}

export function followsCompaction(facts: CallFacts): boolean {
  return facts.isAfterCompaction;
}

export function hasReadableSummary({ entered }: CallFacts): boolean {
  return entered.some(({ block }) => block.layer === 'summary' && block.text && !block.isSizeUnknown);
}

export function isGivenByPerson({ mentions }: Instruction): boolean {
  return mentions[0]?.carried.block.kind === 'prompt';
}

function isInWindow({ mentions }: Instruction, callIndex: number): boolean {
  return mentions.some(({ carried }) => slotAtCall(carried, callIndex));
}

/** Null unless `after` is the first call after a compaction. `actions` are the thread's own. */
export function compactionLossAt(
  thread: ThreadFacts,
  after: CallFacts,
  actions: Action[],
): CompactionLoss | null {
  const before = thread.calls[after.index - 1];
  if (!before || !followsCompaction(after)) return null;
  const summaries = after.entered.filter(({ block }) => block.layer === 'summary');
  const constraints = thread.instructions.filter(
    (given) => given.kind === 'constraint' && isGivenByPerson(given) && isInWindow(given, before.index),
  );
  return {
    before,
    after,
    summaries,
    isSummaryReadable: hasReadableSummary(after),
    constraints: constraints.map((instruction) => ({
      instruction,
      isMentioned: isInWindow(instruction, after.index),
    })),
    files: filesInUse(actions, after),
  };
}

function filesInUse(actions: Action[], after: CallFacts): FileInUse[] {
  const mentions = mentionTest(after);
  const files = new Map<string, FileInUse>();
  for (let index = actions.findLastIndex(({ callIndex }) => callIndex < after.index); index >= 0; index--) {
    const action = actions[index] as Action;
    if (!slotAtCall(action.request, after.index - 1)) break;
    const { path } = action.request.block;
    const wasEdited = action.effect === 'edit';
    const isInUse = wasEdited || action.callIndex >= after.index - RECENT_CALLS;
    if (path === undefined || action.result.block.isError || !isInUse) continue;
    const file = files.get(path) ?? { path, wasEdited, lastUse: action, isMentioned: mentions(path) };
    file.wasEdited ||= wasEdited;
    files.set(path, file);
  }
  return [...files.values()];
}

/** A summary often gives a file by its name alone. */
function mentionTest(call: CallFacts): (path: string) => boolean {
  const blocks = windowOf(call).flatMap(({ carried }) => carried?.block ?? []);
  const words = blocks.map(({ text = '', path = '' }) => `${path} ${text}`).join('\n');
  return (path) => words.includes(fileNameOf(path));
}
