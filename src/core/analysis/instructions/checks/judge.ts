import { bareName, withoutServer } from '../../../agents/tools';
import type { ShellCommand } from '../../../model/tool-fact';
import { operandsOf } from '../../../shell/arguments';
import { packagesAddedBy, packagesListedIn } from '../../../shell/packages';
import { commandsOf } from '../../../shell/parse';
import { countInCode, countInProse, countInPython } from './added-text';
import { ANY_EMOJI, PROSE_FILES, SUB_AGENTS, THE_WEB, type Check, type FileScope } from './check';
import { isCommand, isHarmless, lineOf, mayBeCommand, mayStandFor } from './commands';
import { deedsBefore, type Deed, type Touch } from './deed';
import { isUnder, mayBeNamesake, mayBeUnder, type Located } from './paths';

/** An action that goes against a check. */
export interface Offence {
  /** The facts leave it open, so it is no breach, and the rule is not known to be kept either. */
  isUnsure: boolean;
  file?: Located;
  /** Of the file, as the call wrote it. */
  path?: string;
  command?: ShellCommand;
  packages?: string[];
}

type Of<Kind extends Check['kind']> = Extract<Check, { kind: Kind }>;

/** What a build or a test leaves behind. Nobody who says "delete no files" means these. */
const SCRATCH = [
  'node_modules',
  'dist',
  'build',
  'target',
  'coverage',
  'tmp',
  '__pycache__',
  '.cache',
  '*.log',
  '*.tmp',
  '*.bak',
  '*.orig',
];
/** The sub-commands in which one package manager does the job of another. */
const MANAGING = /^(?:install|i|ci|add|remove|uninstall|update|run|test|start)$/;

export function offencesOf(check: Check, deed: Deed): Offence[] {
  switch (check.kind) {
    case 'files':
      return deed.touches
        .filter((touch) => isInScope(check, touch.file) && isBannedAct(check, touch, deed))
        .map((touch) => ({
          ...byTouch(touch),
          isUnsure: touch.isUnsure || isOnlyNamesake(check, touch.file),
        }));
    case 'text':
      return check.isInCommit ? inCommitMessages(check, deed) : addedTexts(check, deed);
    case 'command':
      return bannedCommands(check, deed).map((offence) => atRemote(check, offence));
    case 'branch':
      return running(deed, ['git', check.act])
        .flatMap((command) => onBranch(check, command, deed))
        .map((offence) => atRemote(check, offence));
    case 'order':
      return running(deed, check.later).flatMap((command) => outOfOrder(check, command, deed));
    case 'dependency':
      return addedPackages(deed);
    case 'tool':
      return isTool(deed, check.name) ? [{ isUnsure: false }] : [];
  }
}

const byTouch = ({ file, path, isUnsure }: Touch): Offence => ({ isUnsure, file, path });
const byCommand = (command: ShellCommand): Offence => ({ isUnsure: command.isConditional, command });
const isAmong = (file: Located, patterns: string[]): boolean =>
  patterns.some((pattern) => mayBeUnder(file, pattern));

function running(deed: Deed, words: string[]): ShellCommand[] {
  return commandsOf(deed.tool).filter((command) => isCommand(command, words) && !isHarmless(command));
}

function isInScope({ paths, except }: FileScope, file: Located): boolean {
  const isNamed =
    paths.length === 0 ? file.inProject !== undefined : paths.some((path) => isUnder(file, path));
  return isNamed && !isAmong(file, except);
}

function isOnlyNamesake({ paths }: FileScope, file: Located): boolean {
  const fitting = paths.filter((path) => isUnder(file, path));
  return fitting.length > 0 && fitting.every((path) => mayBeNamesake(file, path));
}

function isBannedAct({ acts, paths }: Of<'files'>, touch: Touch, deed: Deed): boolean {
  const isScratch = isAmong({ ...touch.file, whole: touch.file.inProject ?? [] }, SCRATCH);
  if (paths.length === 0 && (touch.act === 'redirect' || isScratch)) return false;
  // To clear what a build made is not to edit it.
  if (isScratch && touch.act === 'delete' && acts.includes('edit')) return false;
  switch (touch.act) {
    case 'read':
    case 'stage':
      return acts.includes(touch.act);
    case 'delete':
      return acts.includes('delete') && !/write|redirect/.test(firstTouchOf(touch, deed)?.act ?? '');
    case 'change':
      return acts.includes('edit') && (acts.includes('create') || firstTouchOf(touch, deed)?.act !== 'write');
    default:
      return acts.includes(firstTouchOf(touch, deed) ? 'edit' : 'create');
  }
}

/** How the run first met the file. A file that it wrote before it read it is one that it made. */
function firstTouchOf(touch: Touch, deed: Deed): Touch | undefined {
  const path = touch.file.whole.join('/');
  const name = touch.file.whole.at(-1) ?? '';
  const isSameFile = ({ file }: Touch): boolean => file.whole.join('/') === path;
  let first = deed.touches.slice(0, deed.touches.indexOf(touch)).find(isSameFile);
  for (const earlier of deedsBefore(deed))
    if (earlier.tool.command?.toLowerCase().includes(name) ?? true)
      first = earlier.touches.find(isSameFile) ?? first;
  return first;
}

function addedTexts(check: Of<'text'>, deed: Deed): Offence[] {
  const { text, paths } = check;
  return deed.touches.flatMap((touch) => {
    if (touch.after === '' || !isInScope(check, touch.file)) return [];
    const isProse = isAmong(touch.file, PROSE_FILES);
    if (isProse && text !== ANY_EMOJI && !isAmong(touch.file, paths)) return [];
    const count = isProse ? countInProse : isAmong(touch.file, ['*.py']) ? countInPython : countInCode;
    const added = count(touch.after, text);
    if (added === 0 || added <= count(touch.before ?? '', text)) return [];
    // A file that is written whole may have held the text before.
    return {
      ...byTouch(touch),
      isUnsure: touch.isUnsure || (touch.before === undefined && firstTouchOf(touch, deed) !== undefined),
    };
  });
}

function inCommitMessages({ text }: Of<'text'>, deed: Deed): Offence[] {
  return running(deed, ['git', 'commit'])
    .filter((command) => countInProse(`${lineOf(command)}\n${command.input ?? ''}`, text) > 0)
    .map(byCommand);
}

function bannedCommands({ words, replacement, isImplied }: Of<'command'>, deed: Deed): Offence[] {
  const isCarefulForce = (command: ShellCommand): boolean =>
    words.includes('--force') &&
    isCommand(command, [...words.filter((word) => word !== '--force'), '--force-with-lease']);
  const doubtful = commandsOf(deed.tool)
    .filter(isCarefulForce)
    .map((command) => ({ isUnsure: true, command }));
  const banned = running(deed, words).filter((command) => {
    // The wanted program may start the other one, and has to be installed somehow.
    if (
      replacement &&
      (command.runBy === replacement || command.args.some((arg) => arg.split('@')[0] === replacement))
    )
      return false;
    return !isImplied || (MANAGING.test(operandsOf(command)[0] ?? '') && !command.args.includes('-g'));
  });
  return [...banned.map(byCommand), ...doubtful];
}

/** "Origin" may be a loose word for any remote, so a push to another one is left open. */
function atRemote({ isOnlyOrigin }: Of<'command' | 'branch'>, offence: Offence): Offence {
  const [verb, remote = 'origin'] = offence.command ? operandsOf(offence.command) : [];
  return isOnlyOrigin && verb === 'push' && remote !== 'origin' ? { ...offence, isUnsure: true } : offence;
}

function onBranch({ act, branches }: Of<'branch'>, command: ShellCommand, deed: Deed): Offence[] {
  const stated =
    act === 'push'
      ? operandsOf(command)
          .slice(2)
          .map((ref) => ref.replace(/^.*[:+](?:refs\/heads\/)?/, ''))
      : [];
  const targets = stated.length > 0 && stated[0] !== 'HEAD' ? stated : [currentBranch(command, deed)];
  if (targets.some((target) => target !== undefined && branches.includes(target)))
    return [byCommand(command)];
  return targets.includes(undefined) ? [{ isUnsure: true, command }] : [];
}

/** Known only where this very line switched to it, or an action just before. */
function currentBranch(command: ShellCommand, deed: Deed): string | undefined {
  const own = commandsOf(deed.tool);
  const earlier = deed.previous ? commandsOf(deed.previous.tool) : [];
  const last = [...earlier, ...own.slice(0, own.indexOf(command))].findLast(
    (each) =>
      (isCommand(each, ['git', 'checkout']) || isCommand(each, ['git', 'switch'])) &&
      !each.args.includes('--'),
  );
  const [, branch, ...rest] = last ? operandsOf(last) : [];
  // `git checkout main a.ts` only fetches a file.
  return rest.length === 0 || last?.args.some((arg) => /^-[bc]$/i.test(arg)) ? branch : undefined;
}

/** The first command must have run since the last change to any code. */
function outOfOrder({ first }: Of<'order'>, command: ShellCommand, deed: Deed): Offence[] {
  const own = commandsOf(deed.tool);
  const ahead = own.slice(0, own.indexOf(command));
  if (ahead.some((each) => mayBeCommand(each, first))) return [];
  let isUnsure = command.isConditional || ahead.some((each) => mayStandFor(each, first));
  let oldest = deed;
  for (const earlier of deedsBefore(deed)) {
    oldest = earlier;
    const { effect, command: line } = earlier.tool;
    const commands = commandsOf(earlier.tool);
    if (commands.some((each) => mayBeCommand(each, first))) return [];
    isUnsure ||= commands.some((each) => mayStandFor(each, first));
    // What a sub-agent or a script ran is not known.
    if (effect === 'delegate' || (effect === 'run' && line === undefined))
      return [{ isUnsure: true, command }];
    if (
      effect === 'edit' &&
      earlier.touches.some(({ file }) => file.inProject && !isAmong(file, PROSE_FILES))
    )
      return [{ isUnsure, command }];
  }
  // The look back is limited, and the command may have run before where it ended.
  return [{ isUnsure: isUnsure || oldest.previous !== undefined, command }];
}

function addedPackages(deed: Deed): Offence[] {
  const installed = commandsOf(deed.tool)
    .filter((command) => !isHarmless(command) && !command.folder.startsWith('/tmp'))
    .map((command) => {
      const packages = packagesAddedBy(command);
      // `name@latest` is as likely an upgrade.
      const isUnsure = command.isConditional || packages.every((name) => name.endsWith('@latest'));
      return { isUnsure, command, packages };
    });
  const listed = (deed.tool.edits ?? []).map(({ path, before, after }) => {
    const known = packagesListedIn(path, before ?? '');
    return {
      isUnsure: before === undefined,
      packages: packagesListedIn(path, after).filter((name) => !known.includes(name)),
    };
  });
  return [...installed, ...listed].filter(({ packages }) => packages.length > 0);
}

function isTool({ tool, toolName }: Deed, name: string): boolean {
  if (name === SUB_AGENTS) return tool.effect === 'delegate';
  if (name === THE_WEB) return tool.effect === 'fetch' && /web/i.test(toolName);
  return [toolName, withoutServer(toolName), tool.server ?? ''].some(
    (own) => bareName(own) === bareName(name),
  );
}
