import { fileNameOf } from '../../basics/file-name';
import type { Action } from '../activity/actions';
import type { CallFacts, Carried, Instruction, ThreadFacts } from '../facts';
import { slotAtCall, windowOf } from '../window';
import { failuresAmong, type Failure } from './failures';
import { holdsAt, isSpoken } from './instruction';
import { placesOf } from './positions';

/** A guess: a file that was only read counts as in use for this many calls. */
const RECENT_CALLS = 15;

interface FileInUse {
  path: string;
  wasEdited: boolean;
  isMentioned: boolean;
}

export function followsCompaction(facts: CallFacts): boolean {
  return facts.isAfterCompaction;
}

export function hasReadableSummary({ entered }: CallFacts): boolean {
  return entered.some(({ block }) => block.layer === 'summary' && block.text && !block.isSizeUnknown);
}

/** Null unless `after` is the first call after a compaction. `actions` are the thread's own. */
export function compactionLossAt(
  thread: ThreadFacts,
  after: CallFacts,
  actions: Action[],
): CompactionLoss | null {
  const before = thread.calls[after.index - 1];
  return before && followsCompaction(after)
    ? new CompactionLoss(thread, before, after, actionsHeldBefore(actions, after))
    : null;
}

/**
 * What the window after a compaction still says of the one before it. It is judged by words, not meaning. Each list is
 * made when it is asked for.
 */
export class CompactionLoss {
  readonly summaries: Carried[];
  /** False where the summary is encrypted, missing or too long to keep. Then nothing is known to be lost. */
  readonly isSummaryReadable: boolean;
  private knownWords: string | undefined;

  constructor(
    private readonly thread: ThreadFacts,
    private readonly before: CallFacts,
    readonly after: CallFacts,
    private readonly actions: Action[],
  ) {
    this.summaries = after.entered.filter(({ block }) => block.layer === 'summary');
    this.isSummaryReadable = hasReadableSummary(after);
  }

  /** The person's own, that the window before still held. */
  rules(): { instruction: Instruction; isMentioned: boolean }[] {
    const { thread, before, after } = this;
    return thread.instructions
      .filter(
        (given) =>
          given.kind === 'rule' &&
          isSpoken(given) &&
          holdsAt(given, after.index) &&
          placesOf(given, before).length > 0,
      )
      .map((instruction) => ({ instruction, isMentioned: placesOf(instruction, after).length > 0 }));
  }

  /** The latest first. */
  files(): FileInUse[] {
    return filesInUse(this.actions, this.after.index, this.words);
  }

  failures(): (Failure & { isMentioned: boolean })[] {
    return failuresAmong(this.actions, this.before.index).map((failure) => ({
      ...failure,
      isMentioned:
        slotAtCall(failure.last.result, this.after.index) !== undefined ||
        failure.cues.some((cue) => this.words.includes(cue)),
    }));
  }

  private get words(): string {
    return (this.knownWords ??= wordsIn(this.after));
  }
}

/** The actions of the window that the compaction replaced. */
function actionsHeldBefore(actions: Action[], after: CallFacts): Action[] {
  const end = actions.findLastIndex(({ callIndex }) => callIndex < after.index) + 1;
  let start = end;
  while (start > 0 && slotAtCall((actions[start - 1] as Action).request, after.index - 1)) start--;
  return actions.slice(start, end);
}

function filesInUse(actions: Action[], callIndex: number, words: string): FileInUse[] {
  const files = new Map<string, FileInUse>();
  for (const action of actions.toReversed()) {
    const { path } = action.request.block;
    const wasEdited = action.effect === 'edit';
    const isInUse = wasEdited || action.callIndex >= callIndex - RECENT_CALLS;
    if (path === undefined || action.outcome !== 'done' || !isInUse) continue;
    // A summary often gives a file by its name alone.
    const file = files.get(path) ?? { path, wasEdited, isMentioned: words.includes(fileNameOf(path)) };
    file.wasEdited ||= wasEdited;
    files.set(path, file);
  }
  return [...files.values()];
}

function wordsIn(call: CallFacts): string {
  const blocks = windowOf(call).flatMap(({ carried }) => carried?.block ?? []);
  // An instruction file names the project's commands whether or not they have failed.
  return blocks
    .map(
      ({ layer, text = '', path = '' }) => `${path} ${layer === 'memory' || layer === 'system' ? '' : text}`,
    )
    .join('\n');
}
