import { fileNameOf } from '../basics/file-name';
import type { Block } from '../model/block';
import { blocksOf } from '../model/chain';
import type { Trace } from '../model/trace';
import { preview } from '../wording/quantities';

/**
 * A title is looked for this far into a file, so that a list of runs need not read each one whole.
 * The latest first request that was seen in a public transcript began at 0.9 MB.
 */
export const TITLE_BYTES = 2 * 2 ** 20;

/** Words that answer or nudge, and name no task. */
const FILLER =
  /\b(?:y(?:es|eah|ep)?|no(?:pe)?|ok(?:ay)?|sure|please|thanks?|you|hi|hello|hey|go|on|ahead|do|it|this|that|and|then|now|again|try|continue|proceed|resume|keep|going|commit|push|good|great|looks|sounds|lgtm)\b/gi;
/** A command with no words after it, or text that a client wrapped in a tag. */
const NO_REQUEST = /^\/[\w:-]+$|^<[a-z][\w-]*>/i;

/** The trace's own title, or else its first request that names a task. Every view and list uses this. */
export function runTitle(trace: Trace): string {
  if (trace.title) return preview(trace.title);
  const firstWindow = blocksOf(trace.threads[0]?.calls[0]?.history ?? null);
  const first = (test: (block: Block) => boolean): string | undefined =>
    (
      firstWindow.find(test) ??
      trace.blocks.find(
        (block) => test(block) && block.source.file === trace.file && block.source.byteOffset < TITLE_BYTES,
      )
    )?.label;
  const task = first(namesTask);
  if (task) return task;
  // What the agent said to a bare "yes" or "/init" tells more than that does.
  const request = first(({ layer, label }) => layer === 'user' && !label.startsWith('<'));
  const reply = first(({ layer, kind }) => layer === 'assistant' && kind === 'text');
  return preview([request ?? fileNameOf(trace.file), reply].filter(Boolean).join(' · '));
}

export function namesTask({ kind, label }: Block): boolean {
  return kind === 'prompt' && !NO_REQUEST.test(label) && /\p{L}{2}/u.test(label.replace(FILLER, ''));
}
