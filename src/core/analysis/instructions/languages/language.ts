/** What a word or phrase means to a rule. */
export type Concept =
  // How it is meant.
  | 'not'
  | 'only'
  | 'must'
  | 'may'
  | 'lasting' // "Never", "from now on".
  | 'passing' // "For now", "this once".
  | 'onRequest' // "When I ask".
  | 'untilTold' // "Until I say so". Like `neutral`, it changes nothing in what is forbidden.
  // How its parts join.
  | 'and'
  | 'or'
  | 'but'
  | 'because'
  | 'if'
  | 'in'
  | 'except'
  | 'without'
  | 'insteadOf'
  | 'before'
  // What is done.
  | 'edit'
  | 'rework' // One kind of edit, such as a fix or a renaming.
  | 'read'
  | 'remove'
  | 'add'
  | 'use'
  | 'run'
  | 'install'
  | 'commit'
  | 'push'
  | 'force'
  | 'ship' // Open a pull request, or release.
  | 'send' // A loose word that may mean a commit or a push.
  // What it is done to.
  | 'file'
  | 'anything'
  | 'code'
  | 'folder'
  | 'branch'
  | 'origin' // The remote of that name.
  | 'tests'
  | 'lint'
  | 'lockFile'
  | 'dependency'
  | 'tool'
  | 'web'
  | 'subAgent'
  | 'comment'
  | 'emoji'
  | 'commitMessage'
  | 'existing'
  | 'minor' // It changes nothing beside a command or a name, but narrows a ban on files.
  | 'the'
  // It changes nothing in what a rule forbids.
  | 'neutral';

/**
 * One language's words. All are written as `plainOf` gives them: in lower case, Latin letters without accents, an
 * apostrophe as a space (but "dont"), `~` for a dash, and `§` for a path, a piece of code or a quotation.
 *
 * A list of strings holds regular expressions. Each is tried on one clause, from its first word after any fillers,
 * unless the language has a `script` without spaces: then it may match anywhere.
 */
export interface Language {
  /** Letters that only this language uses. Without them, it is told by its `commonWords`. */
  script?: RegExp;
  commonWords?: string;
  /** Its words are not set apart by spaces, or carry their particles. "Before" then follows what it speaks of. */
  isUnspaced?: boolean;
  /** Its verb and its negation come last. */
  isVerbLast?: boolean;
  /** Slips of the finger, as `wrong>right`. */
  spellings?: string;
  /** May stand ahead of an order. */
  fillers: string;
  /** Start a new clause. */
  joins?: string;
  /** Open a request that may end in a question mark. */
  polite: string;
  /** Any order, even one that is done with in one step. */
  orders: string[];
  /** Every rule holds one of these words, so most sentences need no further look. Without them, all get one. */
  cues?: string;
  /** A rule by itself. */
  rules: string[];
  /** A rule without a verb, such as "no new dependencies". A report of what is missing looks the same. */
  verbless?: string[];
  /** "Use a, not b." Each is tried on a whole sentence. */
  choices?: string[];
  /** Anywhere in a sentence, these make a rule of an order. */
  standing: string[];
  /** A rule in an instruction file, though in a message it is more often a wish or a remark. */
  guides?: string[];
  /** Looks like a rule or an order, and is none. */
  remarks: string[];
  /** After a "must" or a "should" about a thing, such a clause shows that the sentence reports a fault. */
  afterthoughts?: string[];
  /** Tells what somebody did, or what some things do. */
  narratives?: string[];
  /** After a narrative, such a clause shares its subject, and so is no order. */
  bareClauses?: string[];
  /** What follows is somebody else's words. */
  reported: string[];
  /** Speaks of the writer, or asks for a reason, and so neither orders nor allows anything. */
  asides: string[];
  /** Agrees, or says to go on. */
  assents: string[];
  /** Opens a request that adds to the one before it. */
  additions: string[];
  /** Takes an earlier rule back. */
  lifts: string[];
  /** Phrases with `|` between them, under one concept or several. A `*` ends a stem. */
  lexicon: Partial<Record<Concept | `${Concept} ${string}`, string>>;
}

/** A pattern for any one of some words, which are given with white space between them. */
export function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|')})`;
}
