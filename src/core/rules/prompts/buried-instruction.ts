import { findRules } from '../../analysis/instructions/text/finder';
import { Reading } from '../../analysis/instructions/text/reading';
import { RestatementSearch } from '../../analysis/instructions/text/terms';
import type { Settings } from '../../model/settings';
import { aboutTokens, preview } from '../../wording/quantities';
import { remember } from '../../basics/remember';
import { sum } from '../../basics/sums';
import { isOwnPart, passagesOf, projectParts } from '../../prompts/clients/load';
import type { Document, Located } from '../../prompts/document';
import { passagesIn, type Passage, type Prompt } from '../../prompts/pieces';
import { plainPromptOf } from '../../prompts/readers';
import type { Sizer } from '../../prompts/sizer';
import type { Survey } from '../../prompts/survey';
import { moveFixes } from './edits';
import type { Draft, DraftFix, PromptRule } from './rule';

/** A guess: restating more than this would bury them again. */
const MOST_PER_FILE = 3;
/** A guess. Looking for a repeat is slow, and in a file with more hard rules than this none stands out. */
const MOST_TRIED_PER_FILE = 20;
const REMEDY = 'If it gets ignored, restate it at the end.';

interface Context {
  name: string;
  passages: Passage[];
  sizer: Sizer;
  settings: Settings;
  /** The files to judge in it, each with the fixes for a rule there. */
  judged: Map<Document, (rule: Located) => DraftFix[]>;
}

interface HardRule {
  at: Located;
  quote: string;
}

/** Of one file, over all the contexts that hold it. */
interface Tally {
  /** The offsets of the deep rules that have been judged. */
  tried: Set<number>;
  foundCount: number;
}

export const buriedInstruction: PromptRule = {
  id: 'buried-instruction',
  name: 'A hard rule lies deep in a long context',
  check(input) {
    const started = input.loads.map((load): Context => {
      const own = projectParts(load).filter((part) => isOwnPart(load, part) && !part.listing);
      return {
        name: `what ${load.clientName} loads at start-up`,
        passages: own.length > 0 ? projectParts(load).flatMap(passagesOf) : [],
        sizer: input.sizerFor(load),
        settings: input.workspace.settingsAt(load.folder),
        // What is added to a file that is cut would not be read.
        judged: new Map(
          own.map(({ document, cutAt }) => [
            document,
            (rule) => (cutAt === undefined ? fixesFor(input, plainPromptOf(document), rule) : []),
          ]),
        ),
      };
    });
    const rendered = input.allPrompts.map((prompt): Context => ({
      name: 'this prompt',
      passages: passagesIn(prompt.pieces),
      sizer: input.sizerFor(prompt),
      settings: input.workspace.settingsOf(prompt.document),
      judged: new Map([[prompt.document, (rule) => fixesFor(input, prompt, rule)]]),
    }));
    const tallies = new Map<Document, Tally>();
    return [...started, ...rendered].flatMap((context) => judge(context, tallies));
  },
};

function judge(context: Context, tallies: Map<Document, Tally>): Draft[] {
  const { passages, sizer, judged, settings } = context;
  const edgeTokens = settings.position.shortWindowTokens / 2;
  const totalTokens = sum(passages.map((passage) => sizer.passage(passage)));
  if (totalTokens <= 2 * edgeTokens) return [];
  let edges: RestatementSearch | undefined;
  const drafts: Draft[] = [];
  let passedTokens = 0;
  for (const passage of passages) {
    const { document, start, end } = passage;
    const tally = remember(tallies, document, (): Tally => ({ tried: new Set(), foundCount: 0 }));
    const isOpen = (): boolean => tally.foundCount < MOST_PER_FILE && tally.tried.size < MOST_TRIED_PER_FILE;
    for (const { at, quote } of judged.has(document) && isOpen() ? rulesIn(passage) : []) {
      const fromStart = passedTokens + (sizer.passage(passage) * (at.start - start)) / (end - start);
      if (
        Math.min(fromStart, totalTokens - fromStart) <= edgeTokens ||
        !isOpen() ||
        tally.tried.has(at.start)
      )
        continue;
      tally.tried.add(at.start);
      edges ??= new RestatementSearch(edgesOf(passages, edgeTokens / totalTokens));
      if (edges.offsetOf(new Reading(quote).terms) >= 0) continue;
      tally.foundCount++;
      drafts.push(draftOf(context, { at, quote }, [fromStart, totalTokens - fromStart]));
    }
    passedTokens += sizer.passage(passage);
  }
  return drafts;
}

function draftOf(
  { name, judged }: Context,
  { at, quote }: HardRule,
  [startTokens, endTokens]: [fromStart: number, fromEnd: number],
): Draft {
  return {
    at,
    severity: 'info',
    title: `Rule in the middle: “${preview(quote, 60)}”`,
    message: `This rule lies ${aboutTokens(startTokens)} from the start and ${aboutTokens(endTokens)} from the end of ${name}.`,
    remedy: REMEDY,
    fixes: () => judged.get(at.document)?.(at) ?? [],
  };
}

/** A share of the text at each end. */
function edgesOf(passages: Passage[], share: number): string {
  const whole = passages.map(({ text }) => text).join('');
  const chars = Math.round(whole.length * share);
  return `${whole.slice(0, chars)}\n${whole.slice(-chars)}`;
}

function rulesIn(passage: Passage): HardRule[] {
  const { document, start, end, text } = passage;
  return document.remember(`rules ${start} ${end}`, () =>
    findRules(document.slice(passage), 'document')
      .filter(({ isFirm }) => isFirm)
      .map(({ quote, charOffset, endOffset }) => ({
        quote,
        at: document.at({ start: start + charOffset, end: start + endOffset }),
      }))
      // What the client leaves out, such as a comment, is no rule.
      .filter(({ at }) => text.length === end - start || text.includes(document.slice(at))),
  );
}

function fixesFor(survey: Survey, prompt: Prompt, at: Located): DraftFix[] {
  return [
    ...moveFixes(survey, prompt, 'Restate the rule at the end', { at, isRule: true, isCopied: true }),
    ...moveFixes(survey, prompt, 'Move the rule to the end', { at, isRule: true }),
  ];
}
