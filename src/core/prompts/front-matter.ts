import { parseDocument } from 'yaml';
import type { Document, Located } from './document';

const BLOCK = /^\s*---[ \t]*\n((?:[^]*?\n)??)---[ \t]*(?:\n|$)/d;
const KEY = /^([\w-]+)[ \t]*:/gm;
/** A value that YAML reads as anything but its own text. */
const NEEDS_YAML = /^["'[{|>]|\n| #/;

export interface Field extends Located {
  key: string;
  /** As written. */
  source: string;
}

/**
 * Clients accept headers that YAML rejects, such as bare globs and a colon in a description.
 * So each key is read by itself, and as plain text where YAML fails.
 */
export class FrontMatter {
  readonly bodyStart: number = 0;
  private readonly fields = new Map<string, Field>();

  constructor(private readonly document: Document) {
    const match = BLOCK.exec(document.text);
    if (!match) return;
    this.bodyStart = match[0].length;
    const [, header = ''] = match;
    const offset = match.indices?.[1]?.[0] ?? 0;
    const keys = [...header.matchAll(KEY)];
    keys.forEach(({ 0: opening, 1: key = '', index }, position) => {
      const entry = header.slice(index, keys[position + 1]?.index).trimEnd();
      const span = { start: offset + index, end: offset + index + entry.length };
      this.fields.set(key, { ...document.at(span), key, source: entry.slice(opening.length) });
    });
  }

  field(key: string): Field | undefined {
    return this.fields.get(key);
  }

  /** Empty where the key is missing. */
  text(key: string): string {
    const value = this.value(key);
    if (typeof value === 'string') return value.trim();
    return value == null ? '' : (this.field(key)?.source.trim() ?? '');
  }

  isTrue(key: string): boolean {
    return this.text(key).toLowerCase() === 'true';
  }

  /** A list, or text with commas. A comma inside braces belongs to its glob. */
  globs(key: string): string[] {
    const value = this.value(key);
    const text = Array.isArray(value)
      ? value.join(',')
      : this.text(key).replace(/^\[(.*)\]$|^[ \t]*- /gm, '$1');
    const globs = text.match(/(?:\{[^{}\n]*\}|[^,\n])+/g) ?? [];
    return globs.map((glob) => glob.trim().replace(/^["']|["']$/g, '')).filter(Boolean);
  }

  private value(key: string): unknown {
    const source = this.field(key)?.source;
    if (source === undefined || (!NEEDS_YAML.test(source.trimStart()) && !source.includes('\n')))
      return source;
    return this.document.remember(`field ${key}`, () => {
      try {
        const parsed = parseDocument(`key: ${source}`);
        return parsed.errors.length > 0 ? source : (parsed.toJS() as { key: unknown }).key;
      } catch {
        // A bare glob reads as an alias that leads nowhere.
        return source;
      }
    });
  }
}

export function frontMatterOf(document: Document): FrontMatter {
  return document.remember('front matter', () => new FrontMatter(document));
}
