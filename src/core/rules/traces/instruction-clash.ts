import { finalCallOf, firstCallOf, type Activity } from '../../analysis/activity/actions';
import { findContradictions } from '../../analysis/instructions/contradictions';
import type { Carried } from '../../analysis/facts';
import { sentencesOf } from '../../analysis/instructions/text/sentences';
import { tailOf } from '../../analysis/window';
import type { ReadTexts } from '../../model/block';
import { quote } from '../../wording/quantities';
import { LAYER_WORDS } from '../../model/layers';
import { callName, pointAt } from './evidence';
import type { Rule, RuleFinding } from './rule';

/** A guess at how many of one kind a reader acts on. */
const MOST_FINDINGS = 3;
/** Guesses that bound how much text is read back from the file. */
const MOST_THREADS = 4;
const MOST_SYSTEM_BLOCKS = 4;
/** A guess. The newest instructions are searched, up to this much text. */
const MOST_BYTES = 100_000;

export const instructionClash: Rule = {
  id: 'instruction-clash',
  name: 'Clash: instructions that contradict each other',
  async check(_, { activities, textsOf }) {
    const findings: RuleFinding[] = [];
    for (const activity of activities.slice(0, MOST_THREADS))
      findings.push(...(await checkThread(activity, textsOf)));
    return [...new Map(findings.map((finding) => [finding.title, finding])).values()].slice(-MOST_FINDINGS);
  },
};

async function checkThread({ thread, own }: Activity, textsOf: ReadTexts): Promise<RuleFinding[]> {
  const system = tailOf(thread.calls.at(-1)?.preamble ?? null)
    .map(({ carried }) => carried)
    .filter(({ block }) => block.layer === 'system')
    .slice(0, MOST_SYSTEM_BLOCKS);
  const said: Carried[] = [];
  for (let index = own.length - 1, bytes = 0; index >= 0 && bytes < MOST_BYTES; index--) {
    const item = own[index] as Carried;
    const { kind, layer, path } = item.block;
    if (kind !== 'prompt' && (layer !== 'memory' || path === undefined)) continue;
    bytes += item.block.bytes;
    if (bytes <= MOST_BYTES) said.push(item);
  }
  const sources = [...new Set([...system, ...said.reverse()])];
  const texts = await textsOf(sources.map(({ block }) => block));
  const sentences = sources.flatMap((carried) =>
    sentencesOf(texts.get(carried.block) ?? '').map(({ text }) => ({ text, carried })),
  );
  return findContradictions(sentences, (a, b) => standTogether(a.carried, b.carried)).map(
    ({ first, second, subject }) => {
      const call = Math.max(firstCallOf(first.carried), firstCallOf(second.carried));
      return {
        // People change their minds, and a model usually follows the later message.
        severity:
          second.carried.block.kind === 'prompt' && first.carried.block.kind === 'prompt'
            ? 'info'
            : 'warning',
        title: `Instructions clash on ${subject}`,
        message: `${quote(first.text, 120)} (${originOf(first.carried)}) and ${quote(second.text, 120)} (${originOf(second.carried)}) are both in the window at ${callName(thread, call)}.`,
        remedy: 'Remove one of them, or say outright that the later one replaces the earlier.',
        remedyKind: 'select',
        ...pointAt(thread, [second.carried, first.carried], call),
      };
    },
  );
}

/** One long text may give each order for a case of its own, under headings that a sentence does not show. */
function standTogether(a: Carried, b: Carried): boolean {
  return (
    a.block.hash !== b.block.hash && firstCallOf(a) <= finalCallOf(b) && firstCallOf(b) <= finalCallOf(a)
  );
}

function originOf({ block }: Carried): string {
  return block.path === undefined
    ? `${LAYER_WORDS[block.layer].name.toLowerCase()}, line ${block.source.line}`
    : block.label;
}
