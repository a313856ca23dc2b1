import type { Agent, AgentPlace } from '../../agents/agent';
import type { JsonObject } from '../../basics/json';
import { remember } from '../../basics/remember';
import { CLIENT_NAMES, type ClientId, type ClientLimits } from '../../model/clients';
import type { Problem } from '../../model/trace';
import { isWithin } from '../disk';
import type { Document, Located } from '../document';
import { frontMatterOf } from '../front-matter';
import { outlineOf } from '../markdown';
import { sectionsOf, type Passage } from '../pieces';
import type { Workspace } from '../workspace';
import { Setting } from './settings';

/** How much of a file a client sends. */
export type Extent = 'whole' | 'body' | 'bodyWithoutComments';

/** A file, or a line about a file, that a client puts in the window. */
export interface Part {
  kind: 'instructions' | 'import' | 'rule' | 'skill' | 'agent' | 'command' | 'listing' | 'setting';
  document: Document;
  /** The name under which it was found, which may be a link. */
  path: string;
  /** The project folder that it speaks for. Null for the user's own files. */
  scope: string | null;
  extent: Extent;
  /** The offset at which the client stops reading. */
  cutAt?: number;
  /** For a listing, the line that stands for the file. For a setting, its text. */
  listing?: Passage;
  /** For a line in the listing of skills, which has a limit. */
  skill?: Listed;
  /** The file whose import brings it in. */
  importer?: Document;
  /** What brings it in. */
  note?: string;
}

/** What a client tells the model of a skill, a command or an agent. */
export interface Listed {
  name: string;
  description: string;
  path: string;
}

export interface ListedSkill extends Listed {
  line: string;
}

export interface ModelWindow {
  model: string;
  windowTokens: number | null;
}

/** Something in a client's settings that has no size which we could know. */
export interface Unsized {
  at: Located;
  label: string;
  note: string;
}

export interface Skipped {
  document: Document;
  cause: 'shadowed' | 'budget' | 'size' | 'name' | 'header' | 'chosen';
  /** Completes "It is not loaded, because …". */
  reason: string;
  /** The key at fault. */
  at?: Located;
  /** The file that takes its place or its room. */
  other?: Document;
}

export interface FailedImport extends Located {
  target: string;
  /** Where the target leads. */
  path: string;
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
  /** What the client's settings define for it, such as the folder of its plugin. */
  variables?: Record<string, string>;
}

/** How a client starts MCP servers, and what it sends of their answers. */
export interface ServerRules {
  toolName(server: string, tool: string): string;
  /** Whether the definitions wait for a search. `toolCount` covers all measured servers. */
  isDeferred(load: Load, server: Server, toolCount: number): boolean;
  /** Deferred tools are sent as names, unless this is set. */
  hidesDeferredNames?: boolean;
  /** Whether the client's own settings take a tool away. */
  isToolOff?(load: Load, server: string, tool: string): boolean;
  /** Where it cuts a description that it sends at start-up, and a server's instructions. */
  mostChars?(limits: ClientLimits): { description?: number; instructions: number };
  /** How its settings name a variable, with the groups `name` or `bare`, and `fallback`. Null where they cannot. */
  variable: RegExp | null;
  /** An unset variable stays as it is written, unless this is set. */
  emptiesUnset?: boolean;
  /** What a server inherits, before its own `env`. */
  environment(load: Load, server: Server): AgentPlace['env'];
}

export interface Client {
  id: ClientId;
  /** Where it has settings that we read. */
  agent?: Agent;
  /** What it is taken to run unless the user chooses. */
  model: string;
  /** A project that has one of these, in the start folder or above, is taken to use it. */
  signs: string[];
  /** Its instruction files in folders below the start, which load when it works there. */
  nestedNames: string[];
  servers: ServerRules;
  load(load: Load): void;
  /** What is left of each line of its skill listing, where that has a limit. Empty for a skill that drops out. */
  fitSkills?(load: Load, skills: ListedSkill[], window: ModelWindow): string[];
}

/** What one client loads when it is started in one folder. */
export class Load {
  readonly always: Part[] = [];
  readonly onDemand: Part[] = [];
  readonly skipped: Skipped[] = [];
  readonly failedImports: FailedImport[] = [];
  readonly scopedRules: ScopedRule[] = [];
  readonly servers = new Map<string, Server>();
  /** Sent at start-up, such as a hook's output. */
  readonly unsized: Unsized[] = [];
  readonly turnedOff: Unsized[] = [];
  /** What could not be read of its settings. */
  readonly problems: Problem[] = [];
  readonly place: AgentPlace;
  readonly settings: Setting;
  readonly limits: ClientLimits;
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
    this.place = { home: workspace.home, env: workspace.env, folders: workspace.chain(folder) };
    this.limits = workspace.limitsAt(folder);
    this.settings = this.readSettings();
    client.load(this);
  }

  get clientName(): string {
    return CLIENT_NAMES[this.client.id];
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

  /** Like `add`, for a file that must not come in by another way either. */
  skip(skipped: Skipped): void {
    if (this.has(skipped.document)) return;
    this.taken.add(skipped.document);
    this.skipped.push(skipped);
  }

  /** Settings files as one. A missing file sets nothing. */
  read(...paths: string[]): Setting {
    return Setting.read(this.workspace, paths, (problem) => {
      const isKnown = this.problems.some(
        ({ file, message }) => file === problem.file && message === problem.message,
      );
      if (!isKnown) this.problems.push(problem);
    });
  }

  /** Undefined where there is no such file. */
  partAt(path: string, kind: Part['kind'], scope: string | null, extent: Extent = 'whole'): Part | undefined {
    const document = this.workspace.open(path);
    return document && { kind, document, path, scope, extent };
  }

  /** The files in a folder of skills, rules, agents or commands. A plugin may name a single file instead. */
  filesIn(folder: string, list = (): string[] => this.workspace.filesUnder(folder)): string[] {
    if (this.workspace.kindOf(folder) === 'file') return [folder];
    return this.above?.sentFrom(folder) ?? remember(this.filesByFolder, folder, list);
  }

  /** On a machine where the user has no settings, as in CI, the project is taken as trusted. */
  private readSettings(): Setting {
    const {
      client: { agent },
      place,
    } = this;
    const own = this.read(...(agent?.settingsFiles({ ...place, folders: [] }) ?? []));
    const isDistrusted = own.isSet && agent?.trustsProject?.(own.table(), place) === false;
    return !agent || isDistrusted ? own : this.read(...agent.settingsFiles(place));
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
