import { dirname, relative } from 'pathe';
import type { JsonObject } from '../basics/json';
import { CLIENT_LIMITS, type ClientLimits } from '../model/clients';
import { InputError } from '../basics/input-error';
import { remember } from '../basics/remember';
import type { Settings } from '../model/settings';
import type { Problem } from '../model/trace';
import { isWithin, pathIn, type Disk } from './disk';
import { Document } from './document';

/** A guess at how deep people nest skills, rules and commands. */
const MOST_FOLDER_DEPTH = 8;
const INSTRUCTION_FILE = /\/(?:CLAUDE|AGENTS|GEMINI)\.md$/;
/** `//host/share`, above which Windows has no folder. */
const NETWORK_SHARE = /^\/\/[^/]+\/[^/]+\/?$/;

/** What an MCP server answered. */
export interface Measurement {
  tools: JsonObject[];
  instructions: string;
}

export interface WorkspaceOptions {
  disk: Disk;
  /** The folder that the user opened, or ran the command in. Its links are resolved. */
  folder: string;
  home: string;
  env: Record<string, string | undefined>;
  /** Those of the nearest settings file. */
  settingsAt(folder: string): Settings;
  /** Imports and links may lead out of the repository. */
  isTrusted: boolean;
  /** Without trust, they may not even leave `folder`. */
  isConfined?: boolean;
  /** By the server's key. */
  measurements?: ReadonlyMap<string, Measurement>;
  counts?: ReadonlyMap<string, number>;
  /** The documents of an earlier look. Those that have not changed are not parsed again. */
  earlier?: ReadonlyMap<string, Document>;
}

/** The files of a workspace as they stand at one moment. */
export class Workspace {
  readonly disk: Disk;
  readonly folder: string;
  /** The nearest folder with a `.git`, or else `folder`. */
  readonly root: string;
  readonly home: string;
  readonly env: WorkspaceOptions['env'];
  /** Those of `folder`. A package in it may have its own. */
  readonly settings: Settings;
  readonly measurements: ReadonlyMap<string, Measurement>;
  /** Those that Anthropic has given. */
  readonly counts: ReadonlyMap<string, number>;
  /** By real path. */
  readonly documents = new Map<string, Document>();
  readonly problems: Problem[] = [];
  private readonly known = new Map<string, unknown>();

  constructor(private readonly options: WorkspaceOptions) {
    ({ disk: this.disk, folder: this.folder, home: this.home, env: this.env } = options);
    this.measurements = options.measurements ?? new Map();
    this.counts = options.counts ?? new Map();
    this.settings = options.settingsAt(this.folder);
    const root = this.repositoryOf(this.folder);
    // A home folder under version control does not make all that is in it part of a project.
    this.root = root === undefined || root === this.home ? this.folder : root;
  }

  remember<Value>(key: string, compute: () => Value): Value {
    return remember(this.known, key, compute) as Value;
  }

  /** Outside the repository, the workspace's own hold. */
  settingsAt(folder: string): Settings {
    return isWithin(this.root, folder) ? this.options.settingsAt(folder) : this.settings;
  }

  settingsOf({ file }: Document): Settings {
    return this.remember(`settings of ${file}`, () => this.settingsAt(dirname(file)));
  }

  limitsAt(folder: string): ClientLimits {
    return { ...CLIENT_LIMITS, ...this.settingsAt(folder).limits };
  }

  /** The same folder and settings over other files, such as those of a commit. */
  over(disk: Disk, earlier?: WorkspaceOptions['earlier']): Workspace {
    return new Workspace({ ...this.options, disk, earlier, counts: undefined });
  }

  kindOf(path: string): 'file' | 'folder' | undefined {
    return this.remember(`kind ${path}`, () => this.disk.kindOf(path));
  }

  /** From the top of the file system down to `folder`. */
  ancestry(folder: string): string[] {
    return this.remember(`ancestry ${folder}`, () => {
      const parent = dirname(folder);
      const isTop = parent === folder || parent === '.' || NETWORK_SHARE.test(folder);
      return isTop ? [folder] : [...this.ancestry(parent), folder];
    });
  }

  /** From the root of its repository down to `folder`. */
  chain(folder: string): string[] {
    const repository = this.repositoryOf(folder);
    const top = repository !== undefined && isWithin(this.root, repository) ? repository : this.root;
    return isWithin(top, folder) ? this.ancestry(folder).filter((path) => isWithin(top, path)) : [folder];
  }

  /** Whether a file of the project may bring in this one. */
  mayReach(from: string, target: string): boolean {
    if (this.options.isTrusted || !isWithin(this.root, from)) return true;
    const file = this.kindOf(target) ? this.realPath(target) : target;
    // The instruction files above the folder are read in any case, so an import may name them.
    const isAbove = INSTRUCTION_FILE.test(file) && isWithin(dirname(file), this.folder);
    const isConfined = this.options.isConfined && isWithin(this.folder, from) && !isAbove;
    return isWithin(isConfined ? this.folder : this.root, file);
  }

  /** Undefined where there is no such file, or it may not or cannot be read. */
  open(path: string): Document | undefined {
    if (this.kindOf(path) !== 'file' || !this.mayReach(path, path)) return undefined;
    const file = this.realPath(path);
    return this.remember(`document ${file}`, () => this.read(file));
  }

  /** The files in a folder and below it, each real folder once. */
  filesUnder(folder: string): string[] {
    const visit = (path: string, seen: Set<string>, depth: number): string[] => {
      if (this.kindOf(path) !== 'folder') return this.kindOf(path) && depth > 0 ? [path] : [];
      if (depth > MOST_FOLDER_DEPTH || seen.has(this.realPath(path)) || !this.mayReach(path, path)) return [];
      seen.add(this.realPath(path));
      return this.disk.list(path).flatMap(({ name }) => visit(pathIn(path, name), seen, depth + 1));
    };
    return this.remember(`files ${folder}`, () => visit(folder, new Set(), 0));
  }

  /** Notes why a file is not checked. An error that is not the file's fault is thrown on. */
  leaveOut(file: string, error: unknown): void {
    if (!(error instanceof InputError)) throw error;
    this.problems.push({ file, line: 1, message: error.message.replace(`${file}: `, '') });
  }

  /** A path as a message names it. */
  show(path: string): string {
    if (isWithin(this.root, path)) return relative(this.root, path) || '.';
    return isWithin(this.home, path) ? `~/${relative(this.home, path)}` : path;
  }

  realPath(path: string): string {
    return this.remember(`real ${path}`, () => this.disk.realPath(path));
  }

  private repositoryOf(folder: string): string | undefined {
    return this.ancestry(folder).findLast((path) => this.kindOf(pathIn(path, '.git')));
  }

  private read(file: string): Document | undefined {
    try {
      const text = this.disk.read(file);
      // UTF-16 pads each Latin letter and line feed with a zero byte, and clients read those as UTF-8 too.
      if (text.includes('\0'))
        throw new InputError(
          'it is not UTF-8 text. If it is UTF-16, save it as UTF-8, which is what clients read.',
        );
      const earlier = this.options.earlier?.get(file);
      const document = earlier?.savedText === text ? earlier : new Document(file, text, earlier);
      this.documents.set(file, document);
      return document;
    } catch (error) {
      this.leaveOut(file, error);
      return undefined;
    }
  }
}
