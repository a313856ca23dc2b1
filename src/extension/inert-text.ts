// Names and titles come from files, and the editor acts on some text that it is given.

/** For a notification, which makes a link of `[text](command:…)`. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** For a quick pick, which draws `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}
