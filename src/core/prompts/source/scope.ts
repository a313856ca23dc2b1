import type { PromptPart } from '../pieces';

/** What a name stands for. */
export interface Binding {
  pieces: PromptPart[];
  /** The expression that made a value which is not text. */
  code?: string;
  /** It was worked out once, when the program or the object was set up. */
  isOnce?: boolean;
  /** For a function: what it returns. */
  call?: () => PromptPart[];
}

export class Scope {
  private readonly bindings = new Map<string, Binding>();

  /** `isOnce` holds for a module, a class and a constructor. */
  constructor(
    readonly parent: Scope | undefined,
    readonly isOnce: boolean,
  ) {}

  get(name: string): Binding | undefined {
    return this.bindings.get(name) ?? this.parent?.get(name);
  }

  set(name: string, binding: Binding): void {
    this.bindings.set(name, binding);
  }
}
