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

/** A server's name as it stands in the names of its tools. */
export function serverIdOf(name: string): string {
  return name.trim().replace(/[^\w-]/g, '_');
}
