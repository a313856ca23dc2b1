/** What a person sets an agent up with. A plugin is a bundle of skills, agents and servers. */
export type SetupKind = 'instructions' | 'skill' | 'agent' | 'plugin' | 'server' | 'tool';

export interface SetupItem {
  kind: SetupKind;
  /** For an instruction file, its path. */
  name: string;
}

/** The part of a block that one item takes. */
export interface SetupEntry extends SetupItem {
  /** From 0 to 1. */
  share: number;
  /** The block is a skill's own text, which is loaded only when the skill is used. */
  isBody?: boolean;
}

export function setupKeyOf({ kind, name }: SetupItem): string {
  return `${kind} ${name}`;
}

/** A map whose keys are items. Listings are long and recur, so no key is built of their kinds and names. */
export class SetupMap<Value> {
  private readonly byKind = new Map<SetupKind, Map<string, Value>>();

  get({ kind, name }: SetupItem): Value | undefined {
    return this.byKind.get(kind)?.get(name);
  }

  set({ kind, name }: SetupItem, value: Value): void {
    const byName = this.byKind.get(kind) ?? new Map<string, Value>();
    this.byKind.set(kind, byName.set(name, value));
  }
}

/** A server's name as it stands in the names of its tools. */
export function serverIdOf(name: string): string {
  return name.trim().replace(/[^\w-]/g, '_');
}
