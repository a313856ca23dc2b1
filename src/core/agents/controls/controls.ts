import { refuse } from '../../basics/input-error';
import type { JsonObject } from '../../basics/json';
import type { Adjustment, AdjustmentKey } from '../../model/policy';
import { preview } from '../../wording/quantities';
import type { AgentPlace } from '../agent';

export type Key = string | number;

/** A settings file with the changes so far. */
export interface SettingsDraft {
  readonly file: string;
  valueAt(keys: Key[]): unknown;
  /** Makes the tables and lists on the way. A list's length as the index adds an item. */
  set(keys: Key[], value: unknown): void;
  /** Adds an item to a list, unless it is there. */
  add(keys: Key[], item: unknown): void;
}

/** The program that says the user's rules again, and the Node that runs it. */
export interface HookProgram {
  file: string;
  runtime: string;
  isWindows: boolean;
}

/** What a control may look at and change. */
export interface ControlContext {
  place: AgentPlace;
  adjustment: Adjustment;
  /** All of the agent's settings, as they are in force. */
  values: JsonObject;
  /** The narrowest file that the agent reads here. */
  readonly narrowest: SettingsDraft;
  /** The file that holds in all of the user's projects. */
  readonly user: SettingsDraft;
  hookProgram: HookProgram;
  exists: (file: string) => boolean;
  sha256: (text: string) => string;
  /** Tells the user what the diff does not. */
  note: (text: string) => void;
}

/** Writes one part of an adjustment, or throws an `InputError` that says why it cannot. */
type Control<Name extends AdjustmentKey> = (
  value: NonNullable<Adjustment[Name]>,
  context: ControlContext,
) => void;

/** What an agent's settings can change. Each control is run against the real agent in test/agents/apply.test.ts. */
export interface AgentControls {
  /** Of those that it reads in a project. */
  projectFile(place: AgentPlace, exists: (file: string) => boolean): string;
  userFile(place: AgentPlace): string;
  /** Why it does not take a value, whatever the settings hold. */
  objectionTo?: (adjustment: Adjustment) => string | undefined;
  set: { [Name in AdjustmentKey]?: Control<Name> };
}

/** The usual figure for English and code, for a setting that counts characters. */
export const CHARS_PER_TOKEN = 4;

/** For a place in the settings where the agent takes some characters as a pattern or a variable. */
export function literal(name: string, special: RegExp): string {
  const [character] = special.exec(name) ?? [];
  return character
    ? refuse(`"${preview(name)}" cannot be written: the agent gives ${character} a meaning.`)
    : name;
}

/** For an agent with one cap for all tools. */
export function smallestCapTokens(caps: NonNullable<Adjustment['caps']>, context: ControlContext): number {
  context.note('The cap holds for every tool, not only for the one that you named.');
  return Math.min(...caps.map(({ tokens }) => tokens));
}

/** The settings name a plugin as `name@marketplace`. */
export function pluginIdsOf(name: string, knownIds: string[]): string[] {
  if (name.includes('@')) return [name];
  const ids = knownIds.filter((id) => id.split('@')[0] === name);
  return ids.length > 0
    ? ids
    : refuse(`The settings have no plugin "${preview(name)}". Name it as name@marketplace.`);
}
