/** Input that cannot be used. Its message is written for the user, and is shown without a stack. */
export class InputError extends Error {}

export function refuse(reason: string): never {
  throw new InputError(reason);
}
