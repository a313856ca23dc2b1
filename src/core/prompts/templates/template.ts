import { basename, dirname, join } from 'pathe';
import { MOST_IMPORT_DEPTH } from '../clients/imports';
import type { Document, Located } from '../document';
import { variabilityOf, UNKNOWN } from '../variability';
import {
  passageAt,
  promptAt,
  roleNamed,
  seamAt,
  sectionsOf,
  slotAt,
  TOP_BRANCH,
  type PromptPart,
  type Prompt,
  type Role,
  type Seam,
} from '../pieces';
import type { Workspace } from '../workspace';

// Jinja, Handlebars and their kin are read as text with tags in it. Nothing is rendered, and a tag
// that is not closed is plain text. No pattern runs past the next opening, so the time stays linear.

const TAG = new RegExp(
  [
    /(?<comment>\{\{~?!--(?:(?!\{\{~?!--)[^])*?--~?\}\}|\{\{~?![^{}]*\}\}|\{#(?:(?!\{#)[^])*?#\})/,
    /\{%[-+]?\s*raw\s*[-+]?%\}(?<raw>(?:(?!\{%[-+]?\s*raw)[^])*?)\{%[-+]?\s*endraw\s*[-+]?%\}/,
    /\{%[-+]?(?<statement>(?:(?!\{%)[^]){1,1000}?)[-+]?%\}/,
    /\{\{\{?[-~]?(?<expression>[^{}]{1,1000}?)[-~]?\}?\}\}/,
    /(?:<<(?=[A-Z_]+>>)|\$\{)(?<variable>[\w.:]{1,80})(?:>>|\})/,
    /\{(?<field>\w{1,80})\}/,
    /<message role=["'](?<element>\w+)["']>|^(?<label>system|user|assistant):[ \t]*$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);
const OWN_SYNTAX = /\.(?:jinja2?|j2|hbs|handlebars|mustache|prompty|prompt(?:\.ya?ml)?)$/i;
const FORM_BLANK = /^(?:timestamp|date|datetime|uuid)$/i;
const BLOCK_OPENING = /^(?:(?:if|for|macro|call)\b|[#^](?!message|role))/;
const BLOCK_CLOSING = /^(?:end(?:if|for|macro|call)\b|\/(?!message|role))/;
const LOOP = /^(?:for\b.*?\bin|#each)\s+(.*)/s;
const ROLE = /^#?(?:role\s+|message\s+role=)["'](\w+)/;
const INCLUDE = /^(?:include\s+["']([^"']+)["']|>\s*["']?([\w./-]+))/;
/** A guess, far above real templates. Includes that include each other many times over end here. */
const MOST_PIECES = 50_000;
/** A guess, far above real templates. Blocks that are nested deeper share the branch of the last. */
const MOST_BLOCK_DEPTH = 32;

export interface TemplateOptions {
  name: string;
  role?: Role;
  /** Turns source into the text that is sent. Without it, the source is Markdown. */
  decode?: (source: string) => string;
}

export function readTemplate(workspace: Workspace, source: Located, options: TemplateOptions): Prompt {
  const reader = new TemplateReader(workspace, promptAt(source, options.name, []), options);
  reader.read(source, [source.document]);
  return reader.prompt;
}

/** What only looks like a tag in this kind of file is text for the model. */
function isFilledIn({ variable, field }: Record<string, string | undefined>, { file }: Document): boolean {
  if (file.endsWith('.prompt.md')) return variable !== undefined;
  if (OWN_SYNTAX.test(file)) return variable === undefined && field === undefined;
  // Single braces are also JSON, and blanks in a form that the model is to fill in.
  return field === undefined || (variabilityOf(field).pace !== 'unknown' && !FORM_BLANK.test(field));
}

/** For a tag that is no condition and gives no value. */
function markOf(code: string): Seam['mark'] {
  if (/^\/(?:message|role)/.test(code)) return 'role';
  if (code.startsWith('end')) return 'end';
  if (/^(?:for\b|[#^])/.test(code)) return 'loop';
  return /^(?:(?:block|macro|call|filter|with|autoescape|chat|message)\b|set\s+\w+$)/.test(code)
    ? 'block'
    : 'setting';
}

class TemplateReader {
  private role: Role;
  private readonly blocks: { branch: string; isInLoop: boolean }[] = [];
  private branchCount = 0;

  constructor(
    private readonly workspace: Workspace,
    readonly prompt: Prompt,
    private readonly options: TemplateOptions,
  ) {
    this.role = options.role ?? 'system';
  }

  /** `includers` ends with the document itself. */
  read(source: Located, includers: Document[]): void {
    const { document } = source;
    let from = source.start;
    for (const match of document.slice(source).matchAll(TAG)) {
      const groups = match.groups ?? {};
      if (!isFilledIn(groups, document)) continue;
      const tag = document.at({
        start: source.start + match.index,
        end: source.start + match.index + match[0].length,
      });
      this.addText(document.at({ start: from, end: tag.start }));
      this.takeTag(tag, groups, includers);
      from = tag.end;
    }
    this.addText(document.at({ start: from, end: source.end }));
  }

  private takeTag(tag: Located, groups: Record<string, string | undefined>, includers: Document[]): void {
    const { raw, statement, expression, variable, field, element, label } = groups;
    const code = (statement ?? expression ?? variable ?? field ?? '').trim();
    const role = element ?? label ?? ROLE.exec(code)?.[1];
    const include = INCLUDE.exec(code);
    if (raw !== undefined) this.add(passageAt(tag.document, tag, raw));
    else if (role) this.startRole(tag, role);
    else if (include) this.include(tag, include[1] ?? include[2] ?? '', includers);
    else if (BLOCK_CLOSING.test(code)) this.closeBranch(tag, 'end');
    else if (/^(?:else|elif)\b/.test(code)) this.openBranch(this.closeBranch(tag, 'else'));
    else if (BLOCK_OPENING.test(code)) {
      const items = LOOP.exec(code)?.[1];
      this.add(seamAt(tag, /^#?(?:if|unless)\b/.test(code) ? 'choice' : markOf(code)));
      if (items) this.addSlot(tag, items);
      this.openBranch(items !== undefined);
    } else if (statement === undefined && /^[\w$@.]/.test(code)) this.addSlot(tag, code);
    // A doubled brace around JSON is how a format string writes one brace.
    else if (expression !== undefined && !code.startsWith('/') && !code.startsWith('#')) this.addText(tag);
    else this.add(seamAt(tag, groups.comment ? 'space' : markOf(code)));
  }

  private startRole(tag: Located, role: string): void {
    this.role = roleNamed(role);
    this.add(seamAt(tag, 'role'));
  }

  /** Says whether the branch lay in a loop. */
  private closeBranch(tag: Located, mark: Seam['mark']): boolean {
    const closed = this.blocks.pop();
    this.add(seamAt(tag, mark));
    return closed?.isInLoop ?? false;
  }

  private openBranch(isLoop: boolean): void {
    const { branch = TOP_BRANCH, isInLoop = false } = this.blocks.at(-1) ?? {};
    const own = this.blocks.length < MOST_BLOCK_DEPTH ? `${++this.branchCount}/` : '';
    this.blocks.push({ branch: branch + own, isInLoop: isInLoop || isLoop });
  }

  private include(tag: Located, target: string, includers: Document[]): void {
    const document = this.workspace.remember(`include ${tag.document.file} ${target}`, () =>
      this.find(tag.document, target),
    );
    const isTooMuch = includers.length > MOST_IMPORT_DEPTH || this.prompt.pieces.length > MOST_PIECES;
    if (document && !includers.includes(document) && !isTooMuch) {
      // Even an empty file leaves a piece, so that the limit holds.
      this.add(seamAt(tag, 'space'));
      this.read(document.at({ start: 0, end: document.text.length }), [...includers, document]);
      return;
    }
    this.addSlot(tag, '');
    // A Handlebars partial is often registered in code.
    const mustExist = /^\{%(?!.*ignore missing)/s.test(tag.document.slice(tag));
    if (!document && mustExist) this.prompt.lostIncludes.push({ ...tag, target });
  }

  /** The search path is set in code, so we try the template's own folder and those above it. */
  private find({ file }: Document, target: string): Document | undefined {
    const extension = /\.\w+$/.exec(file)?.[0] ?? '';
    const partial = join(dirname(target), `_${basename(target)}${extension}`);
    const names = [target, target + extension, partial, `partials/${target}${extension}`];
    const folders = this.workspace.chain(dirname(file)).toReversed();
    const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
    const path = paths.find(
      (own) => this.workspace.kindOf(own) === 'file' && this.workspace.mayReach(file, own),
    );
    return path === undefined ? undefined : this.workspace.open(path);
  }

  private addSlot(tag: Located, code: string): void {
    // Within a loop, a name is a field of the item.
    this.add(slotAt(tag, this.blocks.at(-1)?.isInLoop ? UNKNOWN : variabilityOf(code)));
  }

  private addText(span: Located): void {
    const { decode } = this.options;
    const { document } = span;
    const source = document.slice(span);
    const passages = decode ? [passageAt(document, span, decode(source))] : sectionsOf(document, span);
    const blank = { ...span, end: source.trim() ? (passages[0]?.start ?? span.end) : span.end };
    if (blank.end > blank.start) this.add(seamAt(blank, 'space', document.slice(blank)));
    if (blank.end === span.end) return;
    for (const passage of passages) this.add(passage);
  }

  private add(piece: PromptPart): void {
    this.prompt.pieces.push({ ...piece, role: this.role, branch: this.blocks.at(-1)?.branch ?? TOP_BRANCH });
  }
}
