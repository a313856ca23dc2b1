import { frontMatterOf } from '../front-matter';
import { passageAt } from '../pieces';
import type { Listed, Load, Part, Skipped } from './load';

// Skills, commands and agents: a client lists a line for each at start-up, and loads the text on use.

/** Why a client passes over a file. */
export type Refusal = Pick<Skipped, 'cause' | 'reason' | 'at'>;

export interface ListingRules {
  nameOf: (part: Part) => string;
  line: (listed: Listed, part: Part) => string;
  refusal?: (part: Part, name: string) => Refusal | undefined;
  /** For one that can be used and is not listed: what brings it in. */
  unlisted?: (part: Part, name: string) => string | undefined;
  /** Otherwise the first of a name to be listed stands for it. */
  keepsNamesakes?: boolean;
}

/** Takes the parts in the order in which they win a name. */
export function addListed(load: Load, parts: Part[], rules: ListingRules): void {
  const owners = new Map<string, Part>();
  for (const part of parts) {
    if (load.has(part.document)) continue;
    const name = rules.nameOf(part);
    const owner = rules.keepsNamesakes ? undefined : owners.get(name);
    const refusal =
      rules.refusal?.(part, name) ??
      (owner && byChoice(`${load.workspace.show(owner.path)} has the same name, and comes first`));
    if (refusal) {
      load.skipped.push({ document: part.document, ...refusal });
      continue;
    }
    const unlisted = rules.unlisted?.(part, name);
    load.add({ ...part, note: unlisted ?? part.note ?? `when the ${part.kind} is used` }, load.onDemand);
    if (unlisted) continue;
    owners.set(name, part);
    addLine(load, part, name, rules.line);
  }
}

function addLine(load: Load, part: Part, name: string, line: ListingRules['line']): void {
  const { document, path } = part;
  const listed = { name, description: descriptionOf(part), path };
  const text = `${line(listed, part)}\n`;
  const span = frontMatterOf(document).field('description') ?? { start: 0, end: 0 };
  // Sizes are remembered by passage, so an unchanged line keeps its passage.
  const listing = document.remember(`listing ${text}`, () => passageAt(document, span, text));
  const isSkill = part.kind === 'skill' || part.kind === 'command';
  load.always.push({ ...part, kind: 'listing', listing, note: name, skill: isSkill ? listed : undefined });
}

/** A refusal that somebody chose, and so is no fault. */
export function byChoice(reason: string): Refusal {
  return { cause: 'chosen', reason };
}

/** Undefined where the front matter has all of the keys. */
export function missingKeys({ document }: Part, ...keys: string[]): Refusal | undefined {
  const missing = keys.filter((key) => !frontMatterOf(document).text(key));
  if (missing.length === 0) return undefined;
  return { cause: 'header', reason: `its front matter has no ${missing.join(' and no ')}` };
}

/** For the clients that honour this key. */
export function manualOnly({ document }: Part): string | undefined {
  return /^(?:true|yes|on|1)$/i.test(frontMatterOf(document).text('disable-model-invocation'))
    ? 'when you invoke it'
    : undefined;
}

export function statedName({ document }: Part): string {
  return frontMatterOf(document).text('name');
}

/** The first line of the text stands in for a missing one. */
function descriptionOf({ document }: Part): string {
  const header = frontMatterOf(document);
  return header.text('description') || (/[^#\s].*/.exec(document.text.slice(header.bodyStart))?.[0] ?? '');
}

export function bulletOf({ name, description }: Listed): string {
  return `- ${name}: ${description}`;
}

/** A line as an element of XML, with a child for each field. */
export function elementOf(tag: string, fields: Record<string, string>): string {
  const children = Object.entries(fields).map(([name, text]) => `    <${name}>${text}</${name}>\n`);
  return `  <${tag}>\n${children.join('')}  </${tag}>`;
}
