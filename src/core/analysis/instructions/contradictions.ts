// Finds orders that cannot both be obeyed. Opposite keywords alone are mostly noise, so a pair counts
// only where the wording proves the clash. English only.

export interface Contradiction<Item> {
  /** The earlier of the two. */
  first: Item;
  second: Item;
  /** What they disagree about, in a few words. */
  subject: string;
}

/** Two claims clash when they have the same topic and different stances. */
interface Claim {
  topic: string;
  stance: string;
  subject: string;
  /** Follows from a narrower order: "use pnpm to install" implies that pnpm may be used. */
  isImplied?: boolean;
}

/** A guess: a longer sentence explains, and has its conditions in it. */
const MOST_SENTENCE_CHARS = 280;
const LABEL = /^(?:(?:important|critical|note|rule|warning|remember|please|also|and|but|now)\b[:,!]? *)+/;
const FORBIDS =
  /^(?:you )?(?:never|do not|don't|must not|must never|mustn't|should not|should never|shouldn't) (?:ever )?(.+)/;
const DEMANDS = /^(?:you )?(?:(?:must|should) always|always|must|should|only(?= use )) (.+)/;
const PLAIN_ORDER =
  /^(?:use|run|add|write|include|edit|commit|push|create|update|mock|ask|install|indent|respond|reply|answer) /;
/** With any of these, both orders may hold, each in its own case. */
const CONDITION =
  /\b(?:if|unless|when|whenever|except|until|while|where|without|otherwise|but|or|it|this|that|these|those|them|here|there)\b/;
const REPLACEMENT = /^use (.+?),? (?:instead of|rather than|not|never) (\S+)$/;
const NARROWING = / (?:to|for|in|before|after) /;

/** Choices of which only one can hold. The first group is the choice, and the rest must match word for word. */
const CHOICES: [subject: string, pattern: RegExp][] = [
  [
    'the package manager',
    /^use (npm|pnpm|yarn|bun)(?= (?:to install|for install|as package manager|for package))/,
  ],
  ['indentation', /^(?:use|indent with) (tabs|\d[ -]spaces?)(?: for)?(?: indentation| indents?)?/],
  ['quotes', /^use (single|double) quotes/],
  [
    'the language of replies',
    /^(?:respond|reply|answer) in (english|chinese|japanese|korean|spanish|french|german|portuguese|russian|italian)/,
  ],
];

/** Whether a sentence could take part in a contradiction. It lets a caller keep only the few that can. */
export function makesClaim(text: string): boolean {
  return claimsOf(text).length > 0;
}

/** The pairs that provably clash. Each sentence is paired with the first earlier one that it contradicts. */
export function findContradictions<Item extends { text: string }>(
  sentences: readonly Item[],
  areComparable: (first: Item, second: Item) => boolean = () => true,
): Contradiction<Item>[] {
  const byTopic = new Map<string, Map<string, { claim: Claim; item: Item }>>();
  const found: Contradiction<Item>[] = [];
  for (const item of sentences) {
    let clash: Contradiction<Item> | undefined;
    for (const claim of claimsOf(item.text)) {
      const stances = byTopic.get(claim.topic) ?? new Map<string, { claim: Claim; item: Item }>();
      byTopic.set(claim.topic, stances);
      for (const earlier of stances.values()) {
        if (earlier.claim.stance === claim.stance || earlier.item === item) continue;
        const { subject } = claim.isImplied ? earlier.claim : claim;
        if (areComparable(earlier.item, item)) clash ??= { first: earlier.item, second: item, subject };
      }
      if (!stances.has(claim.stance)) stances.set(claim.stance, { claim, item });
    }
    if (clash) found.push(clash);
  }
  return found;
}

function claimsOf(sentence: string): Claim[] {
  if (sentence.length > MOST_SENTENCE_CHARS || /[?:]$/.test(sentence)) return [];
  const text = normalise(sentence);
  const forbidden = FORBIDS.exec(text)?.[1];
  const action = forbidden ?? DEMANDS.exec(text)?.[1] ?? (PLAIN_ORDER.test(text) ? text : undefined);
  if (!action?.includes(' ') || CONDITION.test(action)) return [];
  if (forbidden) return [stanceOn(action, 'never')];
  const [, wanted, unwanted] = REPLACEMENT.exec(action) ?? [];
  if (wanted) return [stanceOn(`use ${wanted}`, 'do'), stanceOn(`use ${unwanted}`, 'never')];
  const [broad = action] = action.split(NARROWING);
  const implied =
    broad !== action && broad.includes(' ') ? [{ ...stanceOn(broad, 'do'), isImplied: true }] : [];
  return [stanceOn(action, 'do'), ...implied, ...choicesIn(action)];
}

function stanceOn(action: string, stance: 'do' | 'never'): Claim {
  return { topic: action, stance, subject: `whether to ${action}` };
}

function choicesIn(action: string): Claim[] {
  return CHOICES.flatMap(([subject, pattern]) => {
    const [whole, choice] = pattern.exec(action) ?? [];
    if (!whole || !choice) return [];
    const stance = choice.replace(/[ -]spaces?/, '');
    return { topic: `${subject}:${action.slice(whole.length)}`, stance, subject };
  });
}

function normalise(sentence: string): string {
  return sentence
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/[`*"“”]|[.!\s]+$/g, '')
    .replace(LABEL, '')
    .replace(/ (?:the|an?)(?= )/g, '');
}
