import type { JsonObject } from '../basics/json';
import { spansWithin, type Document, type Located, type Span } from './document';
import { outlineOf, type Heading } from './markdown';

export type Role = 'system' | 'user' | 'assistant';

interface PromptPlace extends Located {
  role: Role;
  /** The conditional branches that it lies in, as a path such as `/2/5/`. */
  branch: string;
}

/** Text that is sent as it stands. */
export interface Passage extends PromptPlace {
  kind: 'text';
  /** As the model gets it. It differs from the source where that has escapes or comments. */
  text: string;
  /** The heading that it starts with. */
  heading?: Heading;
}

/** How often a value changes, and what it holds. */
export interface Variability {
  /** `never` is a clock or an id that is read once, when the program starts. */
  pace: 'request' | 'session' | 'day' | 'never' | 'unknown';
  holds?: 'clock' | 'id' | 'question' | 'documents' | 'history' | 'unordered';
  /** Read from the code that makes it, and not guessed from its name. */
  isProven?: boolean;
}

/** A value that is filled in when the prompt is rendered. */
export interface Slot extends PromptPlace, Variability {
  kind: 'slot';
  /** For a collection without an order: the expression that makes it. */
  origin?: Located;
  /** A name in braces within a plain string, which `format` or a template library fills in later. */
  isPlaceholder?: boolean;
}

/** What shapes a prompt without adding words. A fix needs it to tell what belongs together. */
export interface Seam extends PromptPlace {
  kind: 'seam';
  /** `item` starts an element of a list. A `choice` or a `loop` runs to its `end`, as a template's `block` does. */
  mark: 'space' | 'item' | 'choice' | 'loop' | 'block' | 'else' | 'end' | 'role' | 'setting';
  /** The white space or the separator that it sends. */
  text: string;
}

export type PromptPart = Passage | Slot | Seam;

export interface Tool extends Located {
  name: string;
  description: string;
  schema: JsonObject;
  /** The definition as it is written. */
  sent: JsonObject;
  /** Listed by an MCP server, so that a client's limits apply to it. */
  isMcp: boolean;
}

/** What a program of the user's own sends: a template, a string in source, a tool list or a request. */
export interface Prompt extends Located {
  name: string;
  model?: string;
  pieces: PromptPart[];
  tools: Tool[];
  /** Includes that could not be followed. */
  lostIncludes: (Located & { target: string })[];
}

export const TOP_BRANCH = '/';

export function passageAt(document: Document, span: Span, text = document.slice(span)): Passage {
  return {
    kind: 'text',
    document,
    start: span.start,
    end: span.end,
    text,
    role: 'system',
    branch: TOP_BRANCH,
  };
}

export function slotAt({ document, start, end }: Located, { pace, holds, isProven }: Variability): Slot {
  return { kind: 'slot', pace, holds, isProven, document, start, end, role: 'system', branch: TOP_BRANCH };
}

export function seamAt({ document, start, end }: Located, mark: Seam['mark'], text = ''): Seam {
  return { kind: 'seam', mark, text, document, start, end, role: 'system', branch: TOP_BRANCH };
}

export function promptAt({ document, start, end }: Located, name: string, pieces: PromptPart[]): Prompt {
  return { document, start, end, name, pieces, tools: [], lostIncludes: [] };
}

export function passagesIn(pieces: readonly PromptPart[]): Passage[] {
  return pieces.filter((piece) => piece.kind === 'text');
}

export function slotsIn(pieces: readonly PromptPart[]): Slot[] {
  return pieces.filter((piece) => piece.kind === 'slot');
}

/** The value, where that is all there is. */
export function loneSlotIn([first, second]: readonly PromptPart[]): Slot | undefined {
  return first?.kind === 'slot' && !second ? first : undefined;
}

/** A span of Markdown, split at its headings and without the `omitted` spans, which are sorted. */
export function sectionsOf(document: Document, { start, end }: Span, omitted: Span[] = []): Passage[] {
  const headings = spansWithin(outlineOf(document).headings, { start, end });
  let next = 0;
  return [undefined, ...headings].flatMap((heading, index) => {
    const span = { start: heading?.start ?? start, end: headings[index]?.start ?? end };
    let [text, from] = ['', span.start];
    for (let gap = omitted[next]; gap && gap.start < span.end; gap = omitted[++next]) {
      text += document.text.slice(from, Math.max(from, gap.start));
      from = Math.max(from, gap.end);
    }
    text += document.text.slice(from, span.end);
    return text.trim() ? { ...passageAt(document, span, text), heading } : [];
  });
}

export function roleNamed(name: string): Role {
  if (/^(?:system|developer)$/i.test(name)) return 'system';
  return /^(?:assistant|model|ai)$/i.test(name) ? 'assistant' : 'user';
}

export function charsIn(pieces: readonly PromptPart[]): number {
  return passagesIn(pieces).reduce((total, { text }) => total + text.length, 0);
}
