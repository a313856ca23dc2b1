import type { Carried, Instruction } from '../facts';
import type { Conduct } from './conduct';
import type { Journal } from './journal';
import type { InstructionReader } from './reader';
import type { Requests } from './requests';
import { mentionOf, type RuleBook } from './rule-book';

type Origin = 'file' | 'skill' | 'system';

/** Undefined for a block that holds no rules of the user's, such as a listing or a coding agent's own system prompt. */
export function documentOriginOf({ block, slots }: Carried, hasOwnSystemPrompt: boolean): Origin | undefined {
  const { layer, kind, path, label } = block;
  if (kind !== 'text') return undefined;
  if (layer === 'system') return hasOwnSystemPrompt && slots[0]?.isPreamble ? 'system' : undefined;
  if (layer !== 'memory' || label.endsWith(' listing')) return undefined;
  // Any other text that was loaded is a skill or a command, which serves one request.
  return /(?<!SKILL)\.(?:mdc?|cursorrules)$|^Instruction files$/.test(path ?? label) ? 'file' : 'skill';
}

/** Takes the rules of instruction files, skills and system prompts as they are loaded. */
export class Documents {
  /** By path, or by hash where there is none. */
  private readonly loaded = new Map<string | number, { hash: number; rules: Instruction[] }>();

  constructor(
    private readonly journal: Journal,
    private readonly reader: InstructionReader,
    private readonly book: RuleBook,
    private readonly requests: Requests,
    private readonly conduct: Conduct,
  ) {}

  load(carried: Carried, origin: Origin): void {
    const { book, conduct, reader } = this;
    const { path, hash } = carried.block;
    const document = reader.messageOf(carried.block, 'document');
    const rules = reader.rulesOf(document).map((found) => {
      const meaning = reader.meaningOf(found);
      const known = book.equalTo(meaning);
      if (known) book.mention(known, mentionOf(carried, found));
      const rule = known ?? book.addRule(found, meaning, origin, mentionOf(carried, found));
      if (!known && origin === 'skill') this.requests.bind(rule);
      return rule;
    });
    // To call a skill is to ask for what it says.
    if (origin === 'skill') return conduct.allow('passing', { number: book.messageCount, words: document });
    const before = this.loaded.get(path ?? hash);
    if (before?.hash === hash) return;
    conduct.allow('standing', { number: 0, words: document });
    this.journal.put(this.loaded, path ?? hash, { hash, rules });
    // A rule that a newer version of its file leaves out has been taken back.
    const kept = new Set(rules);
    for (const rule of before?.rules ?? [])
      if (!kept.has(rule) && rule.origin === 'file') book.end(rule, true);
  }
}
