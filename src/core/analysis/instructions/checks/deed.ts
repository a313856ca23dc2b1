import type { ToolFact } from '../../../model/tool-fact';
import { fileUsesOf, type FileUse } from '../../../shell/files';
import { commandsOf } from '../../../shell/parse';
import { locate, type Located } from './paths';

/** What a tool call did to one file. */
export interface Touch {
  act: FileUse['act'];
  /** As the call wrote it. */
  path: string;
  file: Located;
  before: string | undefined;
  after: string;
  /** Its command may never have run, a program makes the file anew, or the shell only loads it. */
  isUnsure: boolean;
}

/** They read a file, and show the agent nothing of it. */
const LOADERS = new Set(['source', '.']);

/** A tool call, as rules are held against it. What it did to files is worked out when first asked. */
export class Deed {
  private knownTouches: Touch[] | undefined;

  /** `root` is the project's folder, or empty. */
  constructor(
    readonly tool: ToolFact,
    readonly toolName: string,
    readonly previous: Deed | undefined,
    readonly root: string,
  ) {}

  get touches(): Touch[] {
    return (this.knownTouches ??= [...this.toolTouches(), ...this.commandTouches()]);
  }

  private toolTouches(): Touch[] {
    const { effect, paths, edits } = this.tool;
    if (effect === 'read') return paths.flatMap((path) => this.touch({ act: 'read', path }));
    return (edits ?? []).flatMap(({ path, isDeletion, before, after }) => {
      const act = isDeletion ? 'delete' : before === undefined ? 'write' : 'change';
      return this.touch({ act, path }, { before, after });
    });
  }

  private commandTouches(): Touch[] {
    return commandsOf(this.tool).flatMap((command) => {
      const { program, args, input, isConditional } = command;
      const after = input ?? (program === 'echo' ? args.join(' ') : '');
      // `git -C` works in another folder.
      const folders = [command.folder, program === 'git' && args[0] === '-C' ? (args[1] ?? '') : ''];
      return fileUsesOf(command).flatMap((use) => {
        const isUnsure =
          isConditional || LOADERS.has(program) || (use.act === 'redirect' && program !== 'tee');
        return this.touch(use, { before: use.act === 'change' ? '' : undefined, after, isUnsure }, folders);
      });
    });
  }

  private touch({ act, path }: FileUse, details: Partial<Touch> = {}, folders: string[] = []): Touch[] {
    const file = locate(path, [this.tool.folder, ...folders], this.root);
    return file ? [{ act, path, file, before: undefined, after: '', isUnsure: false, ...details }] : [];
  }
}

/** A guess, which keeps a run linear: a look back at what came before an action ends here. */
const MOST_DEEDS_BACK = 300;

/** The deeds before this one, the latest first. */
export function* deedsBefore(deed: Deed): Generator<Deed> {
  let earlier = deed.previous;
  for (let count = 0; earlier && count < MOST_DEEDS_BACK; earlier = earlier.previous, count++) yield earlier;
}
