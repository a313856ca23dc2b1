import { Option, type Command } from 'commander';
import { CONTROLS } from '../../core/agents/controls';
import { InputError } from '../../core/basics/input-error';
import { keysOf, type Adjustment } from '../../core/model/policy';
import type { FileChange } from '../../core/views/apply';
import {
  namesOption,
  policyOf,
  replayOnlyOptions,
  settingOptions,
  type PolicyOptions,
} from '../policy-options';
import { boldLines, printJson, printLines, showPath, wrap } from '../terminal';

type OwnOptions = Pick<Adjustment, 'dropSkills' | 'dropAgents' | 'dropServers' | 'dropPlugins' | 'restate'>;

interface Options extends PolicyOptions, OwnOptions {
  client?: string;
  write?: boolean;
  undo?: boolean;
  json?: boolean;
}

/** What the command did, or would do. */
interface Outcome {
  agent: string;
  title: string;
  files: FileChange[];
  notes: string[];
  isWritten: boolean;
}

const CLIENTS = Object.keys(CONTROLS);

export function addApplyCommand(program: Command): void {
  const options = [
    new Option('--client <name>', 'the agent').choices(CLIENTS),
    ...settingOptions(),
    // They are taken, so that the answer can say that the agent has no such setting.
    ...replayOnlyOptions().map((option) => option.hideHelp()),
    namesOption('--drop-skills', 'turn these skills off'),
    namesOption('--drop-agents', 'turn these sub-agents off'),
    namesOption('--drop-servers', 'turn these MCP servers off'),
    namesOption('--drop-plugins', 'turn these plugins off'),
    new Option('--restate', 'add a hook that says your rules again after each compaction'),
    new Option('--write', 'write the change; without this, it is only shown'),
    new Option('--undo', "take back this project's last change"),
    new Option('--json', 'print JSON'),
  ];
  const command = program.command('apply').description("change a coding agent's settings for this project");
  for (const option of options) command.addOption(option);
  command.action(runApply);
}

async function runApply(options: Options): Promise<void> {
  const { dropSkills, dropAgents, dropServers, dropPlugins, restate } = options;
  const adjustment = { ...policyOf(options), dropSkills, dropAgents, dropServers, dropPlugins, restate };
  const outcome = await (options.undo ? undo(adjustment, options) : apply(adjustment, options));
  const { diffOf, diffLines } = await import('../text/diff');
  const files = outcome.files.map((change) => ({ file: showPath(change.file), diff: diffOf(change) }));
  if (options.json) return printJson({ schemaVersion: 1, ...outcome, files });
  printLines([
    ...boldLines(outcome.title),
    ...files.flatMap(({ diff }) => ['', ...diffLines(diff)]),
    '',
    ...[...outcome.notes, closingWords(outcome, options)].flatMap((note) => wrap(note)),
  ]);
}

async function apply(adjustment: Adjustment, { client, write = false }: Options): Promise<Outcome> {
  if (!client) throw new InputError(`Name the agent with --client: ${CLIENTS.join(', ')}.`);
  const { planSettings } = await import('../../engine/apply/plan');
  const plan = planSettings({ agent: client, adjustment }, process.cwd());
  if (write) (await import('../../engine/apply/apply')).applyPlan(plan);
  const { agent, title, files, notes } = plan;
  return { agent, title, files, notes, isWritten: write && files.length > 0 };
}

async function undo(adjustment: Adjustment, { client }: Options): Promise<Outcome> {
  if (keysOf(adjustment).length > 0)
    throw new InputError('--undo takes back the whole last change. Give it no other.');
  const { undoLast } = await import('../../engine/apply/apply');
  const { agent, title, files } = undoLast(process.cwd(), client);
  return { agent, title, files, notes: [], isWritten: files.length > 0 };
}

function closingWords({ files, isWritten }: Outcome, options: Options): string {
  if (options.undo) return 'This change is undone.';
  if (files.length === 0) return 'The settings already say this.';
  return isWritten
    ? "Written. It holds from the agent's next start, and `ctxprof apply --undo` takes it back."
    : 'Nothing was written. Add --write to make this change.';
}
