import { asArray, asText } from '../../basics/json';
import { shellQuoted } from '../../basics/plain-text';
import { literal, type HookProgram, type SettingsDraft } from './controls';

/** It answers in a fraction of a second. This only bounds a disk that hangs. */
export const HOOK_TIMEOUT_SECONDS = 5;
export const HOOK_MATCHER = 'compact';

const EVENT_KEYS = ['hooks', 'SessionStart'];

export interface HookCommand {
  text: string;
  /** The program and its arguments, which stay the same when the hook is installed again with another Node. */
  call: string;
}

/**
 * The Node that installed the hook may be an editor's own, which an update moves, so the one on the PATH comes next.
 * Whatever fails, the hook prints nothing and succeeds.
 */
export function posixCommand({ runtime, file }: HookProgram, args: string[]): HookCommand {
  const call = [file, ...args].map(shellQuoted).join(' ');
  return {
    call,
    text: `{ ELECTRON_RUN_AS_NODE=1 ${shellQuoted(runtime)} ${call} || node ${call}; } 2>/dev/null || true`,
  };
}

/** It means the same to cmd and to PowerShell. */
export function windowsCommand({ file }: HookProgram, args: string[]): HookCommand {
  const call = [file, ...args].map((word) => `"${literal(word, /["%$`!]/)}"`).join(' ');
  return { call, text: `node ${call}` };
}

/** Adds the hook, or renews the one that is there. Returns its index among the event's hooks. */
export function setRestateHook(draft: SettingsDraft, { text, call }: HookCommand): number {
  const commandKeys = (index: number): (string | number)[] => [...EVENT_KEYS, index, 'hooks', 0, 'command'];
  const groups = asArray(draft.valueAt(EVENT_KEYS));
  const ownIndex = groups.findIndex((_, index) => asText(draft.valueAt(commandKeys(index))).includes(call));
  if (ownIndex >= 0) {
    draft.set(commandKeys(ownIndex), text);
    return ownIndex;
  }
  const hook = { type: 'command', command: text, timeout: HOOK_TIMEOUT_SECONDS };
  draft.add(EVENT_KEYS, { matcher: HOOK_MATCHER, hooks: [hook] });
  return groups.length;
}
