import { findContradictions, makesClaim } from '../../analysis/instructions/contradictions';
import { sentencesOf } from '../../analysis/instructions/text/sentences';
import { quote } from '../../wording/quantities';
import { isOwnPart, passagesOf } from '../../prompts/clients/load';
import type { Located } from '../../prompts/document';
import { passagesIn, type Passage } from '../../prompts/pieces';
import type { Workspace } from '../../prompts/workspace';
import type { Draft, PromptRule } from './rule';

/** Under such a heading or lead-in, a line is a bad example or holds only in some cases. */
const QUALIFYING =
  /\b(?:don['’]?t|do not|never|avoid|bad|wrong|anti-?patterns?|examples?|if|when|unless|only|for|in|before|after|legacy)\b|❌/i;
/** A heading that names no part of the project, so its rules hold everywhere. */
const GENERAL =
  /\b(?:rules?|general|guidelines?|conventions?|style|commands?|instructions?|workflow|important|notes?|set-?up|development|tooling|standards?|dependencies|package)\b/i;
const ORDER_WORD =
  /\b(?:never|not|don['’]t|always|must|should|use|run|add|write|include|edit|commit|push|create|update|mock|ask|install|indent|respond|reply|answer)\b/i;
/** A guess: an order has such a word this near its start, behind any label such as "Important:". */
const OPENING_CHARS = 40;

interface Order extends Located {
  text: string;
  /** Orders can clash only where one is general, or both have the same topic. */
  topic: string;
  /** A folder's file may overrule the one above it, and one branch of a template another. */
  scope: string;
}

export const conflictingInstructions: PromptRule = {
  id: 'conflicting-instructions',
  name: 'Two instructions contradict each other',
  check: ({ loads, allPrompts, workspace }) => [
    ...loads.flatMap((load) => {
      const parts = load.always.filter((part) => isOwnPart(load, part) && !part.listing);
      const orders = parts.flatMap((part) =>
        passagesOf(part)
          .flatMap(ordersIn)
          .map((order) => ({ ...order, scope: part.scope ?? '' })),
      );
      return clashesIn(orders, `${load.clientName} loads both`, workspace);
    }),
    ...allPrompts.flatMap(({ pieces }) => {
      const passages = passagesIn(pieces).filter(({ role }) => role === 'system');
      const orders = passages.flatMap((passage) =>
        ordersIn(passage).map((order) => ({ ...order, scope: passage.branch })),
      );
      return clashesIn(orders, 'Both are in one prompt', workspace);
    }),
  ],
};

function clashesIn(orders: Order[], together: string, workspace: Workspace): Draft[] {
  const areComparable = (a: Order, b: Order): boolean =>
    a.scope === b.scope && (!a.topic || !b.topic || a.topic === b.topic);
  return findContradictions(orders, areComparable).map(({ first, second, subject }) => ({
    at: second,
    severity: 'warning',
    title: `Two instructions disagree on ${subject}`,
    message: `This contradicts ${quote(first.text, 100)} (${workspace.show(first.document.file)}, line ${first.document.lineOf(first.start)}). ${together}.`,
    remedy: 'Keep one, or say when each applies.',
    related: [{ ...first, message: 'The other instruction' }],
  }));
}

function ordersIn(passage: Passage): Omit<Order, 'scope'>[] {
  const { document, heading, start, end } = passage;
  return document.remember(`orders ${start} ${end}`, () => {
    if (heading && heading.level > 1 && QUALIFYING.test(heading.title)) return [];
    const topic =
      heading && heading.level > 1 && !GENERAL.test(heading.title) ? heading.title.toLowerCase() : '';
    let isQualified = false;
    return sentencesOf(document.slice(passage)).flatMap(({ text, charOffset }) => {
      if (text.endsWith(':')) isQualified = QUALIFYING.test(text);
      if (isQualified || !ORDER_WORD.test(text.slice(0, OPENING_CHARS)) || !makesClaim(text)) return [];
      // What the client leaves out, such as a comment, is no order.
      if (passage.text.length < end - start && !passage.text.replaceAll('**', '').includes(text)) return [];
      return {
        document,
        start: start + charOffset,
        end: Math.min(end, document.lineAt(start + charOffset).end),
        text,
        topic,
      };
    });
  });
}
