import type { Severity } from '../../model/finding';
import type { Load, Part } from '../../prompts/clients/load';
import { isWithin } from '../../prompts/disk';
import type { Located } from '../../prompts/document';
import type { Prompt, Tool } from '../../prompts/pieces';
import type { Sizer } from '../../prompts/sizer';
import type { Survey } from '../../prompts/survey';
import { formatTokens } from '../../model/display';

export interface DraftFix {
  title: string;
  edits: (Located & { text: string })[];
}

export interface Draft {
  at: Located;
  severity: Severity;
  title: string;
  message: string;
  remedy: string;
  tokens?: number;
  related?: (Located & { message: string })[];
  fixes?: DraftFix[];
}

/** Tools that a model is offered together. */
export interface ToolSet {
  tools: Tool[];
  /** Those that are not deferred. */
  sent: Tool[];
  sizer: Sizer;
}

export interface RuleInput extends Survey {
  sizerFor(context: Load | Prompt): Sizer;
  allPrompts: Prompt[];
  toolSets: ToolSet[];
}

/** A judgement on prompt files. Many loads share a file, and the first finding at a place stands for all. */
export interface PromptRule {
  /** Also its file's name, and its heading in docs/prompts.md. */
  id: string;
  name: string;
  check(input: RuleInput): Draft[];
}

/** Rules size text with the estimator. */
export function about(tokens: number): string {
  return `${formatTokens(tokens, 'estimated')} tokens`;
}

export function withCommas(count: number): string {
  return count.toLocaleString('en-US');
}

/** The user's own files differ from machine to machine, so findings leave them out. */
export function projectParts({ always }: Load): Part[] {
  return always.filter(({ scope }) => scope !== null);
}

/** Whether this load is the one to judge a part in: the first that holds it. */
export function isOwnPart({ folder, workspace }: Load, { scope }: Part): boolean {
  return scope === folder || (scope !== null && isWithin(folder, workspace.folder));
}

/** Its first line that holds text. */
export function openingOf({ document }: Pick<Located, 'document'>): Located {
  return document.lineAt(Math.max(0, document.text.search(/\S/)));
}

/** Adds a paragraph where the text before `end` stops. */
export function appendAt({ document, end }: Located, paragraph: string): DraftFix['edits'][number] {
  const offset = document.text.slice(0, end).trimEnd().length;
  return { document, start: offset, end: offset, text: offset === 0 ? paragraph : `\n\n${paragraph}` };
}

/** A line with its line feed, and with the empty line after it where it stands alone. */
export function removalOf({ document, start, end }: Located): DraftFix['edits'][number] {
  const standsAlone =
    (start === 0 || document.text.endsWith('\n\n', start)) && document.text.startsWith('\n\n', end);
  return { document, start, end: Math.min(document.text.length, end + (standsAlone ? 2 : 1)), text: '' };
}
