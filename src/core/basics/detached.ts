/** A copy of a piece of a text. In V8, the piece itself would keep the whole text alive. */
export function detached(piece: string): string {
  return ` ${piece}`.slice(1);
}
