// Decides what moves and where to, on the layout alone.
import type { Span } from '../document';
import { enclosuresIn } from './enclosures';
import { SEAM, VALUE } from './layout';
import { LABEL, LIST_MARK, ROLE_LEVEL, SENTENCE_END, unitsIn, type Unit } from './units';

export interface Wish {
  /** What is to move, with all that belongs to it. */
  offset: number;
  /** What it must come after. Without this, it goes to the end. */
  afterOffset?: number;
  /** A rule may be limited by any sentence of its paragraph, and by its headings. */
  isRule?: boolean;
  /** The original stays, and a reminder is added. */
  isCopied?: boolean;
}

export interface Plan {
  unit: Span;
  /** The end of the text that it is to follow. */
  destination: number;
  /** Goes before the unit. */
  label: string;
}

/** A guess: a few sentences, or a short list. More is the prompt itself, and not a value with its label. */
const MOST_UNIT_CHARS = 600;
/** A guess, far above how deep prompts nest their elements. */
const MOST_DEPTH = 16;

/** Words that are true only in one place, and placeholders that are filled in by their order. */
const PLACE_BOUND =
  /\b(?:above|below|previous|preceding|earlier|next|here|step)\b|\bfollowing\b[^⟦:]*$|⟦_+[sdr]?_[a-z]+_(?:true|false)⟧|%[sd]\b|\{\}/i;
const REFERS_BACK = /^[^.!?:]*\b(?:this|these|those|it|them)\b/i;
const POINTS_UP =
  /\b(?:time|date|timestamp|id|question|query|rule)\b[^.\n]{0,30}\b(?:above|earlier|at the top)\b|\b(?:above|previous|preceding) (?:time|date|question|query|rule)/i;
/** Under such a heading, a sentence is an example or holds only in some cases. */
const QUALIFYING = /\b(?:examples?|if|when|unless|only|bad|wrong|avoid|never|don['’]?t|do not|template)\b/i;
const CALL_TO_ANSWER =
  /^(?:now\b|begin\b|let['’]?s\b|think step|answer\b|respond\b|reply\b|your (?:answer|response)|go\b)/i;
/** A loop or a value that writes out earlier messages, after which the role is another. */
const CHANGES_ROLE = new RegExp(`${SEAM}role|⟦[^⟧]*(?:_role_|history)`);
const SEAM_TAG = new RegExp(`</?${SEAM}\\w*>`, 'g');

/** Undefined where no move is sure to keep the meaning. */
export function planMove(
  text: string,
  wish: Wish,
  room: Span = { start: 0, end: text.length },
  depth = 0,
): Plan | undefined {
  const enclosures = enclosuresIn(text, room);
  const place = placeAmong(unitsIn(text, room, enclosures, wish.isRule === true), wish);
  if (!place) return undefined;
  if (isMovable(place.unit, wish)) return planFrom(text, place, wish);
  const { inner } = enclosures.find(({ start, end }) => start <= wish.offset && wish.offset < end) ?? {};
  return inner && depth < MOST_DEPTH ? planMove(text, wish, inner, depth + 1) : undefined;
}

interface Place {
  /** With its heading, where it has one to itself. */
  unit: Span;
  /** What follows it within its section and role. */
  later: Unit[];
  /** Those that it stands under, outermost first. */
  headings: Unit[];
  isSection: boolean;
}

function placeAmong(units: Unit[], wish: Wish): Place | undefined {
  const index = units.findIndex(({ end }) => wish.offset < end);
  const own = units[index];
  if (!own || own.level === ROLE_LEVEL) return undefined;
  const headings = headingsOver(units.slice(0, index + 1));
  let end = sectionEnd(units, index, ROLE_LEVEL);
  for (const heading of wish.isRule ? [] : headings) {
    const ownEnd = sectionEnd(units, index, heading.level ?? 0);
    const unit = { start: heading.start, end: units[ownEnd - 1]?.end ?? own.end };
    if (ownEnd < end && isMovable(unit, wish))
      return { unit, later: units.slice(ownEnd, end), headings, isSection: true };
    end = ownEnd;
  }
  const titles = headings.filter((heading) => heading !== units[0] || heading.level !== 1);
  // The first sentence under a heading may be what the heading names.
  const isParted =
    own.level !== undefined || (!wish.isRule && titles.length > 0 && titles.at(-1) === units[index - 1]);
  return isParted
    ? undefined
    : { unit: own, later: units.slice(index + 1, end), headings: titles, isSection: false };
}

/** The headings that are in force after some units. A new role ends them all. */
function headingsOver(units: Unit[]): Unit[] {
  let open: Unit[] = [];
  for (const unit of units) {
    const { level } = unit;
    if (level !== undefined) open = [...open.filter((outer) => (outer.level ?? 0) < level), unit];
  }
  return open.filter(({ level }) => level !== ROLE_LEVEL);
}

function sectionEnd(units: Unit[], index: number, level: number): number {
  const end = units.findIndex((unit, at) => at > index && (unit.level ?? Infinity) <= level);
  return end < 0 ? units.length : end;
}

function isMovable({ start, end }: Span, { afterOffset = Infinity }: Wish): boolean {
  return end - start <= MOST_UNIT_CHARS && end <= afterOffset;
}

function planFrom(text: string, place: Place, wish: Wish): Plan | undefined {
  const { unit, headings } = place;
  const last = lastToPass(place, wish);
  const own = text.slice(unit.start, unit.end);
  if (!last || !standsAlone(own, wish)) return undefined;
  const passed = text.slice(unit.end, last.end);
  // A template's variable may be set anew on the way.
  if ((own + passed).includes(`${SEAM}setting`) && (VALUE.test(own) || own.includes(SEAM))) return undefined;
  const isWorthIt =
    wish.afterOffset === undefined ? passed.length > text.length - last.end : last.end > wish.afterOffset;
  if (!isWorthIt) return undefined;
  if (wish.isCopied) {
    const titles = headings.map((heading) => heading.text.replace(/^#+|[*`]/g, '').trim()).join(' › ');
    const start = unit.start + (/^[-*+•]\s+/.exec(own)?.[0].length ?? 0);
    return { unit: { ...unit, start }, destination: last.end, label: titles && `Reminder (${titles}): ` };
  }
  const joinsList = LIST_MARK.test(own) && last.text.split('\n').some((line) => LIST_MARK.test(line.trim()));
  const isSafe = !joinsList && !POINTS_UP.test(passed) && !(wish.isRule && headings.length > 0);
  return isSafe ? { unit, destination: last.end, label: '' } : undefined;
}

/** A template's block or macro has its effect by its name, and may stand only once. */
function standsAlone(text: string, { isRule }: Wish): boolean {
  if (PLACE_BOUND.test(text) || /[:,]$/.test(text) || text.includes(`${SEAM}block`)) return false;
  return !isRule || !REFERS_BACK.test(text);
}

/** The last unit ahead of the closing cue, and of any heading or condition that would change the meaning. */
function lastToPass({ later, isSection }: Place, { afterOffset = -1 }: Wish): Unit | undefined {
  const qualifying = isSection ? undefined : headingsOver(later).find(({ text }) => QUALIFYING.test(text));
  const end = later.findIndex((unit) => unit === qualifying || CHANGES_ROLE.test(unit.text));
  const open = end < 0 ? later : later.slice(0, end);
  const last = open.findLast((unit) => unit.start <= afterOffset || !isCue(unit));
  if (!last || last.isOpenEnded || /[:：]$/.test(last.text)) return undefined;
  const isQualified =
    !isSection && headingsOver(open.slice(0, open.indexOf(last))).some(({ text }) => QUALIFYING.test(text));
  return isQualified ? undefined : last;
}

/** Text that the reply is to continue, such as "Answer:", the user's question or an open code block. */
function isCue({ text, level, isOpenEnded, startsParagraph }: Unit): boolean {
  const words = text.replace(SEAM_TAG, '').trim();
  const fenceCount = words.match(/(?:\\?`){3}/g)?.length ?? 0;
  if (level !== undefined || isOpenEnded || fenceCount % 2 === 1 || /(?:[:：]\**|<\w+>)$/.test(words))
    return true;
  if (words.length > MOST_UNIT_CHARS || LIST_MARK.test(words) || fenceCount > 0) return false;
  const isAsked = words.endsWith('?') || CALL_TO_ANSWER.test(words);
  // Only a sure sign is worth splitting a paragraph for.
  if (!startsParagraph) return isAsked || (LABEL.test(words) && VALUE.test(words));
  return isAsked || VALUE.test(words) || !(SENTENCE_END.test(words) || /<\/[^<>]+>$/.test(words));
}
