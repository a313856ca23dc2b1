import type { JsonObject } from '../../basics/json';
import { remember } from '../../basics/remember';
import type { ClientId } from '../../model/clients';
import { isWithin } from '../disk';
import type { Document, Located } from '../document';
import { frontMatterOf } from '../front-matter';
import { outlineOf } from '../markdown';
import { sectionsOf, type Passage } from '../pieces';
import type { Workspace } from '../workspace';

/** How much of a file a client sends. */
export type Extent = 'whole' | 'body' | 'bodyWithoutComments';

/** A file, or a line about a file, that a client puts in the window. */
export interface Part {
  kind: 'instructions' | 'import' | 'rule' | 'skill' | 'agent' | 'command' | 'listing';
  document: Document;
  /** The name under which it was found, which may be a link. */
  path: string;
  /** The project folder that it speaks for. Null for the user's own files. */
  scope: string | null;
  extent: Extent;
  /** The offset at which the client stops reading. */
  cutAt?: number;
  /** For a listing: the line that stands for the file. */
  listing?: Passage;
  /** What brings it in. */
  note?: string;
}

export interface Skipped {
  document: Document;
  cause: 'shadowed' | 'budget' | 'size' | 'name' | 'header' | 'chosen';
  /** Completes "It is not loaded, because …". */
  reason: string;
  /** The file that takes its place or its room. */
  other?: Document;
}

export interface FailedImport extends Located {
  target: string;
  cause: 'missing' | 'punctuation' | 'word' | 'depth' | 'untrusted' | 'unsupported';
}

/** A rule file whose front matter decides when it applies. */
export interface ScopedRule {
  document: Document;
  scope: string | null;
  /** The key that this client reads. */
  key: string;
  globs: string[];
}

/** An MCP server in a client's settings. Its tools are known only once it has been asked. */
export interface Server extends Located {
  name: string;
  config: JsonObject;
  /** Where its command runs. */
  folder: string;
}

export interface Client {
  id: ClientId;
  /** What it is taken to run unless the user chooses. */
  model: string;
  /** A project that has one of these, in the start folder or above, is taken to use it. */
  signs: string[];
  /** Its instruction files in folders below the start, which load when it works there. */
  nestedNames: string[];
  load(load: Load): void;
}

/** What one client loads when it is started in one folder. */
export class Load {
  readonly always: Part[] = [];
  readonly onDemand: Part[] = [];
  readonly skipped: Skipped[] = [];
  readonly failedImports: FailedImport[] = [];
  readonly scopedRules: ScopedRule[] = [];
  readonly servers = new Map<string, Server>();
  /** The byte budget that cut a part. */
  budgetBytes = 0;
  private readonly taken = new Set<Document>();
  private readonly filesByFolder = new Map<string, string[]>();

  /** With `above`, the same client's load in a higher folder, it leaves out what that one offers on demand. */
  constructor(
    readonly client: Client,
    readonly workspace: Workspace,
    readonly folder: string,
    readonly above?: Load,
  ) {
    client.load(this);
  }

  has(document: Document): boolean {
    return this.taken.has(document);
  }

  /** A file that is reached twice, through a link or an import, is sent once. */
  add(part: Part, list = this.always): boolean {
    if (this.has(part.document)) return false;
    this.taken.add(part.document);
    list.push(part);
    return true;
  }

  /** Undefined where there is no such file. */
  partAt(path: string, kind: Part['kind'], scope: string | null, extent: Extent = 'whole'): Part | undefined {
    const document = this.workspace.open(path);
    return document && { kind, document, path, scope, extent };
  }

  /** The files in a folder of skills, rules, agents or commands. */
  filesIn(folder: string, list = (): string[] => this.workspace.filesUnder(folder)): string[] {
    return this.above?.sentFrom(folder) ?? remember(this.filesByFolder, folder, list);
  }

  /** Those of a folder's files that are sent whole at start-up. Undefined where it was not listed. */
  protected sentFrom(folder: string): string[] | undefined {
    const files = this.filesByFolder.get(folder);
    if (!files) return this.above?.sentFrom(folder);
    return this.workspace.remember(`sent ${this.client.id} ${this.folder} ${folder}`, () => {
      const sent = new Set(this.always.filter(({ listing }) => !listing).map(({ path }) => path));
      return files.filter((path) => sent.has(path));
    });
  }
}

/** What a part sends, section by section. */
export function passagesOf({ document, extent, cutAt, listing }: Part): Passage[] {
  if (listing) return [listing];
  return document.remember(`passages ${extent} ${cutAt}`, () => {
    const start = extent === 'whole' ? 0 : frontMatterOf(document).bodyStart;
    const omitted = extent === 'bodyWithoutComments' ? outlineOf(document).comments : [];
    return sectionsOf(document, { start, end: cutAt ?? document.text.length }, omitted);
  });
}

/** The user's own files differ from machine to machine, so findings leave them out. */
export function projectParts({ always }: Load): Part[] {
  return always.filter(({ scope }) => scope !== null);
}

/** Whether this load is the one to judge a part in: the first that holds it. */
export function isOwnPart({ folder, workspace }: Load, { scope }: Part): boolean {
  return scope === folder || (scope !== null && isWithin(folder, workspace.folder));
}
