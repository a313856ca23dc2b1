import type { Block } from '../../model/block';
import { preview } from '../../wording/quantities';
import { concatMap } from '../../basics/concat-map';
import { relativeTo } from '../../basics/file-name';
import type { Check } from './checks/check';
import { lineOf } from './checks/commands';
import type { Deed } from './checks/deed';
import { offencesOf, type Offence } from './checks/judge';
import { asksFor, mayAskFor, mayPropose, spellsOut, waives } from './checks/permission';
import type { Instruction } from '../facts';
import type { Journal } from './journal';
import type { Saying } from './text/message';

export interface Ruling {
  rule: Instruction;
  /** `allowed`: it goes against the rule, and the person asked for it. */
  verdict: 'broken' | 'unsure' | 'allowed';
  action: string;
}

/** A guess, which keeps a run linear: so many rules can wait for one word. Any further one is left unchecked. */
const MOST_RULES_A_CUE = 100;
const EVERY_ACTION = '';
const ACTION_CHARS = 160;
const WORD = /[a-z0-9]+/g;

/** Holds actions against the rules in force. An action is compared only with the rules whose cue it holds. */
export class Referee {
  private readonly byCue = new Map<string, Instruction[]>();

  constructor(private readonly journal: Journal) {}

  get isIdle(): boolean {
    return this.byCue.size === 0;
  }

  /** False where too many rules are like it. */
  watch(rule: Instruction): boolean {
    const cues = cuesOf(rule);
    if (cues.some((cue) => (this.byCue.get(cue)?.length ?? 0) >= MOST_RULES_A_CUE)) return false;
    for (const cue of cues) this.journal.put(this.byCue, cue, [...(this.byCue.get(cue) ?? []), rule]);
    return true;
  }

  release(rule: Instruction): void {
    for (const cue of cuesOf(rule)) {
      const rest = this.byCue.get(cue)?.filter((other) => other !== rule);
      this.journal.put(this.byCue, cue, rest?.length ? rest : undefined);
    }
  }

  judge(deed: Deed, block: Block, sayings: readonly Saying[]): Ruling[] {
    const { command = '', paths, folder } = deed.tool;
    const words = `${deed.toolName} ${command} ${paths.join(' ')} ${folder}`.toLowerCase().match(WORD) ?? [];
    const rules = new Set(this.byCue.get(EVERY_ACTION));
    for (const word of words) for (const rule of this.byCue.get(word) ?? []) rules.add(rule);
    return [...rules]
      .map((rule) => rulingOn(rule, deed, block, sayings))
      .filter((ruling) => ruling !== undefined);
  }
}

function rulingOn(
  rule: Instruction,
  deed: Deed,
  block: Block,
  sayings: readonly Saying[],
): Ruling | undefined {
  const offences = concatMap(rule.meaning.checks, (check) =>
    offencesOf(check, deed).map((offence) => ({ ...offence, check })),
  );
  if (offences.length === 0 || !reaches(rule, deed)) return undefined;
  const unasked = offences.filter(
    (offence) => !sayings.some((saying) => allows(saying, rule, offence.check, offence)),
  );
  const sure = unasked.find(
    ({ isUnsure, check }) => !isUnsure && !sayings.some((saying) => mayAllow(saying, rule, check)),
  );
  if (sure) return { rule, verdict: 'broken', action: actionOf(sure, deed, block) };
  return { rule, verdict: unasked.length > 0 ? 'unsure' : 'allowed', action: '' };
}

function allows({ number, words }: Saying, rule: Instruction, check: Check, offence: Offence): boolean {
  if (number < rule.saidInMessage) return false;
  if (number === rule.saidInMessage) return words.wishes.some((wish) => spellsOut(wish, check, offence));
  return (
    words.wishes.some((wish) => asksFor(wish, check, offence)) ||
    words.waivers.some((waiver) => waives(waiver, check))
  );
}

function mayAllow(
  { number, words, isProposal }: Saying,
  { meaning, saidInMessage }: Instruction,
  check: Check,
): boolean {
  if (number <= saidInMessage) return false;
  if (meaning.awaitsWord && words.isAssent) return true;
  if (isProposal && mayPropose(words.wishes, check)) return true;
  return words.wishes.some((wish) => mayAskFor(wish, check, meaning));
}

/** The instruction file of a folder inside the project speaks only of that folder. */
function reaches({ origin, mentions }: Instruction, { root, tool }: Deed): boolean {
  const path = origin === 'file' ? (mentions[0]?.carried.block.path ?? '') : '';
  const inProject = relativeTo(root, path);
  const folder = inProject === path ? '' : inProject.replace(/(?:^|[\\/])(?:\.\w.*|[^\\/]*)$/, '');
  return (
    folder === '' || [tool.folder, tool.command ?? '', ...tool.paths].some((text) => text.includes(folder))
  );
}

function actionOf({ command, path }: Offence, { tool, toolName }: Deed, { label }: Block): string {
  const subject = command ? lineOf(command) : (tool.command ?? (tool.paths.length > 1 ? path : undefined));
  return subject === undefined ? label : `${toolName} ${preview(subject, ACTION_CHARS)}`;
}

/** Words of which an action must hold one to break the rule. */
function cuesOf({ meaning }: Instruction): string[] {
  if (meaning.checks.length === 0) return [];
  const cues = meaning.checks.flatMap((check): string[] => {
    if (check.kind === 'files') return check.paths.length > 0 ? check.paths.map(cueIn) : [EVERY_ACTION];
    if (check.kind === 'branch') return [check.act];
    if (check.kind === 'order') return [cueOfCommand(check.later)];
    return [check.kind === 'command' ? cueOfCommand(check.words) : EVERY_ACTION];
  });
  return [...new Set(cues)];
}

/** A program and an option have other spellings, as `pip3` and `-f` do, and a sub-command of git has none. */
function cueOfCommand([program = '', subCommand = '']: string[]): string {
  if (program === 'git' && /^\w/.test(subCommand)) return cueIn(subCommand);
  return /^(?:pip|\n)/.test(program) ? EVERY_ACTION : cueIn(program.replace('apt-get', 'apt'));
}

/** The last whole word of a pattern. */
function cueIn(pattern: string): string {
  return (
    pattern
      .toLowerCase()
      .match(/(?<![a-z0-9*])[a-z0-9]+(?![a-z0-9*])/g)
      ?.at(-1) ?? EVERY_ACTION
  );
}
