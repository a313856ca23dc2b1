/** Finds what a person typed, as plain text in any letter case. Splitting by it keeps the matches. */
export function searchPattern(wanted: string): RegExp {
  return new RegExp(`(${wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')})`, 'i');
}
