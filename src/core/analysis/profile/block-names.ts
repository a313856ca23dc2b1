import { isAbsolute, join, normalize } from 'pathe';
import { serverOf } from '../../agents/tools';
import { remember } from '../../basics/remember';
import type { Block, BlockKind } from '../../model/block';
import type { Layer } from '../../model/layers';
import type { SetupEntry, SetupKind } from '../../model/setup';
import type { ShellCommand, ToolFact } from '../../model/tool-fact';
import { operandsOf } from '../../shell/arguments';
import { commandsOf } from '../../shell/parse';
import { effectOf, printedFileOf } from '../../shell/reading';
import { SERVERS_GROUP } from '../../wording/profile';
import type { Analysis } from '../facts';

// Names a block for the tree of costs. A label may quote the trace, so none is used unless it is listed here.

export type BlockName = [group: string, name: string];

const FIXED_LABELS = new Set([
  'Hook output',
  'Editor diagnostics',
  'Environment',
  'Permissions',
  'Command output',
  'Result of a background task',
  'Result of a sub-agent',
]);
const KIND_GROUPS: Partial<Record<BlockKind, string>> = {
  prompt: 'Requests',
  plan: 'Plans and task lists',
  media: 'Images and documents',
  framing: "The provider's framing",
};
const TEXT_GROUPS: Partial<Record<Layer, string>> = {
  system: 'Prompt and reminders',
  assistant: 'Replies',
  retrieved: 'Attached',
  memory: 'Commands and notes',
};
const SETUP_GROUPS: Record<SetupKind, string> = {
  instructions: 'Instruction files',
  skill: 'Skill listing',
  agent: 'Agent listing',
  plugin: 'Plugin listing',
  server: SERVERS_GROUP,
  tool: 'Definitions',
};

/** They prepare for the command that matters, or only decorate its output. */
const PRELUDES = new Set(': cd pushd export set source . echo printf sleep mkdir true'.split(' '));
const PROGRAM_NAME = /^[\w.+-]{1,40}$/;
/** The only arguments that are ever named, since any other word may be a secret. */
const SUBCOMMANDS = new Set(
  `add api apply blame branch build check checkout clippy commit compose diff fetch fmt get grep install issue lint
   log logs merge plan pr pull push rebase run show stash status test typecheck vet`.split(/\s+/),
);

export class BlockNamer {
  private readonly calls = new Map<string, ToolFact>();
  private readonly subjects = new Map<ToolFact, string>();
  private readonly normalPaths = new Map<string, string>();

  /** `isFile` tells whether a word of a command is the path of a file, which may then be named. */
  constructor(
    private readonly analysis: Analysis,
    private readonly isFile: (path: string) => boolean,
  ) {
    for (const { tool, toolCallId } of analysis.trace.blocks)
      if (tool && toolCallId) this.calls.set(toolCallId, tool);
  }

  ofBlock(block: Block): BlockName {
    const { layer, kind, label, toolName, path } = block;
    const tool = block.tool ?? this.calls.get(block.toolCallId ?? '');
    const server = tool?.server ?? (toolName && serverOf(toolName));
    if (server) return [SERVERS_GROUP, server];
    if (toolName) return [toolName, tool ? remember(this.subjects, tool, () => this.subjectOf(tool)) : ''];
    const group = FIXED_LABELS.has(label) ? label : (KIND_GROUPS[kind] ?? TEXT_GROUPS[layer] ?? '');
    return [group, path && layer === 'retrieved' ? this.fullPath(path) : ''];
  }

  ofEntry({ kind, name, isBody }: SetupEntry): BlockName {
    const server = kind === 'tool' && serverOf(name);
    return server ? [SERVERS_GROUP, server] : [isBody ? 'Skills in use' : SETUP_GROUPS[kind], name];
  }

  fullPath(path: string, folder = ''): string {
    return isAbsolute(path)
      ? remember(this.normalPaths, path, () => normalize(path))
      : join(folder || (this.analysis.trace.workingFolder ?? ''), path);
  }

  private subjectOf(tool: ToolFact): string {
    const { effect, name, paths, folder } = tool;
    if (effect === 'read' || effect === 'edit') return paths[0] ? this.fullPath(paths[0], folder) : '';
    if (effect !== 'run') return name ?? '';
    const commands = commandsOf(tool, this.analysis.parsedLines);
    const printed = effectOf(tool) === 'read' && printedFileOf(tool);
    const file = printed && this.fullPath(printed.path, folder);
    return file && this.isFile(file) ? file : programOf(commands);
  }
}

/** The program that does the work, as `pytest` in `cd api && uv run pytest | tail`. */
function programOf(commands: ShellCommand[]): string {
  const main =
    commands.find(({ program }, at) => !PRELUDES.has(program) && commands[at + 1]?.runBy !== program) ??
    commands[0];
  if (!main || !PROGRAM_NAME.test(main.program)) return '';
  const words = operandsOf(main).slice(0, 2);
  const end = words.findIndex((word) => !SUBCOMMANDS.has(word));
  return [main.program, ...(end < 0 ? words : words.slice(0, end))].join(' ');
}
