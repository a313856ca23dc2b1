// Splits a layout into units of meaning. In doubt two sentences stay together: a larger unit costs at most a fix.
import { spanTester, type Span } from '../document';
import type { Enclosure } from './enclosures';
import { SEAM, VALUE } from './layout';

/** Sentences that belong together, or a heading by itself. */
export interface Unit extends Span {
  text: string;
  /** Of a heading. The start of a role has `ROLE_LEVEL`. */
  level?: number;
  startsParagraph: boolean;
  /** It holds a condition whose end is not marked, so that what is added after it would fall under it. */
  isOpenEnded?: boolean;
}

/** A sentence, or what a line holds of one. */
interface Fragment extends Span {
  text: string;
  gapBefore: 'space' | 'line' | 'paragraph';
  indent: number;
}

export const ROLE_LEVEL = 0;
/** A line in bold or in capitals ranks below Markdown's six levels. */
const PLAIN_TITLE_LEVEL = 7;
export const LIST_MARK = /^(?:[-*+•]|\d+[.)])\s+/;
export const SENTENCE_END = /[.!?。！？]["'”’)*_\\]*$/;

const ROLE = new RegExp(`^(?:${SEAM}role|[# ]*(?:system|user|human|assistant) ?:|<\\|im_|\\[/?INST\\])`, 'i');
const PLAIN_TITLE =
  /^(?:\*\*[^*⟦]{1,60}(?<![.!?:])\*\*|\[[\w ]{1,40}\]|={2,} ?[\w ]{1,40}={2,}|[A-Z][A-Z &/-]{2,30})$/;
const BARE_TITLE = /^(?=.*\p{L})[^.!?:⟦<]{1,60}$/su;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|vs|etc|Mrs?|Ms|Dr|St|No|[A-Z])|^\d+)\.$/;
const LEAD_IN = /[:：][*_]*$/;
export const LABEL = /^[*_]*\p{Lu}[\p{L}\d' _-]{0,40}[*_]*:(?:\s|[*_]|$)/u;
/** A guess: more words after the colon are a sentence that may run on in the next line. */
const LABELLED_VALUE = /^[^:]{1,50}:[*_]*(?: \S+){1,4}$/;
const ENDS_IN_VALUE = /(?:⟧["'`)\]\\]*|<\/[^<>]+>)$/;
const CONDITION = /^(?:[-*+•] )?(?:if|when|whenever|unless|for|in case|only|while|during|on|with)\b/i;
const CONNECTIVE =
  /^(?:it(?! is (?:now |currently )?⟦|['’]s (?:now )?⟦)|this|that|these|those|they|then|otherwise|else|but|however|unless|except|exceptions?|so|therefore|instead|or|and|in (?:that|this|such)|if (?:so|not|it|that|this|they)|the (?:only |one )?exception|use (?:it|this|that))\b/i;
const BACK_REFERENCE =
  /\b(?:it(?! is (?:now |currently )?⟦|['’]s (?:now )?⟦)|this|that|these|those|then|such)\b/i;

/** With `keepsParagraphs`, only an empty line or a new item of a list starts a unit. */
export function unitsIn(text: string, room: Span, enclosures: Enclosure[], keepsParagraphs: boolean): Unit[] {
  const units: Unit[] = [];
  const ties = new Ties(keepsParagraphs);
  for (const fragment of fragmentsIn(text, room, enclosures)) {
    const last = units.at(-1);
    const level = levelOf(fragment);
    const isTied = ties.take(fragment, level !== undefined);
    const continued = isTied && last?.level === undefined ? units.pop() : undefined;
    const { start, startsParagraph } = continued ?? {
      ...fragment,
      startsParagraph: fragment.gapBefore === 'paragraph',
    };
    const { end } = fragment;
    units.push({
      start,
      end,
      text: text.slice(start, end),
      level,
      startsParagraph,
      isOpenEnded: ties.isUnderCondition,
    });
  }
  return units;
}

function fragmentsIn(text: string, room: Span, enclosures: Enclosure[]): Fragment[] {
  const fragments: Fragment[] = [];
  const isEnclosed = spanTester(enclosures);
  let next = { start: room.start, gapBefore: 'paragraph', indent: 0 } as Omit<Fragment, 'end' | 'text'>;
  for (const { 0: gap, index } of `${text.slice(room.start, room.end)}\n`.matchAll(/\s+/g)) {
    const [end, start] = [room.start + index, room.start + index + gap.length];
    const lines = gap.split('\n');
    const own = text.slice(next.start, end);
    if (
      own &&
      start <= room.end &&
      (isEnclosed(end) || (lines.length === 1 && !endsSentence(own, text[start])))
    )
      continue;
    if (own) fragments.push({ ...next, end, text: own });
    const gapBefore = !own || lines.length > 2 ? 'paragraph' : lines.length > 1 ? 'line' : 'space';
    next = { start, gapBefore, indent: gapBefore === 'space' ? next.indent : (lines.at(-1)?.length ?? 0) };
  }
  return fragments;
}

function endsSentence(text: string, following = ''): boolean {
  const tail = text.slice(-12);
  return (
    /\p{Lu}/u.test(following) && SENTENCE_END.test(tail) && !ABBREVIATION.test(tail) && !text.startsWith('#')
  );
}

function levelOf({ text, gapBefore }: Fragment): number | undefined {
  if (gapBefore === 'space') return undefined;
  if (ROLE.test(text)) return ROLE_LEVEL;
  const hashes = /^#{1,6}(?= )/.exec(text)?.[0];
  return (
    hashes?.length ?? (gapBefore === 'paragraph' && PLAIN_TITLE.test(text) ? PLAIN_TITLE_LEVEL : undefined)
  );
}

/** Reads fragments in order, and says of each whether it belongs to the one before. */
class Ties {
  /** After a paragraph such as "If the customer is a minor:", up to the next heading. */
  isUnderCondition = false;
  /** After a lead-in or a condition, up to the end of the paragraph or the list. */
  private isIntroduced = false;
  private item: Fragment | undefined;
  private previous: Fragment | undefined;
  private paragraphStart = '';

  constructor(private readonly keepsParagraphs: boolean) {}

  take(fragment: Fragment, isHeading: boolean): boolean {
    const { previous } = this;
    const isTied = !isHeading && previous !== undefined && this.belongsTo(previous, fragment);
    const isLedIn = previous !== undefined && LEAD_IN.test(previous.text);
    const isItem = LIST_MARK.test(fragment.text);
    if (isHeading) this.isUnderCondition = false;
    else if (isLedIn && fragment.gapBefore === 'paragraph' && CONDITION.test(previous.text))
      this.isUnderCondition = true;
    if (!isTied || (fragment.gapBefore === 'paragraph' && !isItem)) this.isIntroduced = false;
    // A value by itself is all that its label introduces.
    if (isLedIn && isTied) this.isIntroduced ||= fragment.text.replace(VALUE, '') !== '' && !this.item;
    this.isIntroduced ||= CONDITION.test(fragment.text) && !isItem && !this.item;
    if (!isTied) this.item = undefined;
    if (isItem) this.item ??= fragment;
    if (fragment.gapBefore === 'paragraph') this.paragraphStart = fragment.text;
    this.previous = isHeading ? undefined : fragment;
    return isTied;
  }

  private belongsTo(previous: Fragment, next: Fragment): boolean {
    if (this.isUnderCondition || CONNECTIVE.test(next.text) || /^\p{Ll}/u.test(next.text)) return true;
    if (
      LEAD_IN.test(previous.text) ||
      /[,;]$|\b(?:following|next (?:rule|line|sentence|point))/.test(previous.text)
    )
      return true;
    if (this.keepsParagraphs && /\bbelow\b/.test(previous.text)) return true;
    if (this.item && next.indent > this.item.indent) return true;
    // The steps of a numbered list have an order, and the items under a lead-in depend on it.
    if (this.item && LIST_MARK.test(next.text)) return this.isIntroduced || /^\d/.test(next.text);
    if (next.gapBefore === 'paragraph') return this.isAfterBareTitle(previous);
    if (this.keepsParagraphs || this.isIntroduced || this.item || LIST_MARK.test(next.text)) return true;
    return BACK_REFERENCE.test(next.text) || !endsBefore(previous.text, next.text);
  }

  /** One short line without a full stop, which may be underlined. */
  private isAfterBareTitle({ text }: Fragment): boolean {
    return (
      !this.item &&
      BARE_TITLE.test(this.paragraphStart) &&
      (text === this.paragraphStart || /^[=-]+$/.test(text))
    );
  }
}

/** False where a sentence may run on in the next line. */
function endsBefore(text: string, next: string): boolean {
  if (SENTENCE_END.test(text)) return !/^[-=]{3}/.test(next);
  const isClosed = ENDS_IN_VALUE.test(text) || (LABEL.test(text) && LABELLED_VALUE.test(text));
  return LABEL.test(next) ? isClosed || LABEL.test(text) : isClosed && /^[\p{Lu}<]/u.test(next);
}
