import type { Effect, Outcome } from '../model/tool-fact';
import { AGENTS } from '.';
import { COMMON_TOOL_WORDS, type ArgumentRole, type ToolWords } from './tool-words';

// The words of all agents as one table. A request log or a span does not say which agent made it.

const ALL_WORDS = [...AGENTS.map(({ tools }) => tools), COMMON_TOOL_WORDS];

const namesIn = (names = ''): string[] => names.split(' ').filter(Boolean);
/** Equal for `readFile`, `read_file` and `read-file`. */
export const bareName = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');
const sourcesOf = (pick: (words: ToolWords) => RegExp | undefined): string =>
  ALL_WORDS.flatMap((words) => pick(words)?.source ?? []).join('|');

const EFFECTS = new Map<string, Effect | 'viewOrEdit'>();
for (const { effects, editors } of ALL_WORDS)
  for (const [effect, names] of Object.entries({ ...effects, viewOrEdit: editors }))
    for (const name of namesIn(names))
      EFFECTS.set(name, effect as Effect).set(bareName(name), effect as Effect);

/** By an argument's name. */
export const ARGUMENT_ROLES: ReadonlyMap<string, ArgumentRole> = new Map(
  ALL_WORDS.flatMap((words) =>
    Object.entries(words.arguments).flatMap(([role, names]) =>
      namesIn(names).map((name): [string, ArgumentRole] => [name, role as ArgumentRole]),
    ),
  ),
);

/** Undefined for a tool that no agent of ours has. `readFile` is taken for `read_file`. */
export function knownEffectOf(toolName: string): Effect | 'viewOrEdit' | undefined {
  return EFFECTS.get(toolName) ?? EFFECTS.get(bareName(toolName));
}

const QUESTIONS = new Set(ALL_WORDS.flatMap(({ questions }) => namesIn(questions)));

export function asksPerson(toolName: string): boolean {
  return QUESTIONS.has(toolName);
}

const SERVER_PREFIX = new RegExp(`^(?:${sourcesOf(({ serverPrefix }) => serverPrefix)})`);

/** The MCP server in a name such as `mcp__files__read`. */
export function serverOf(toolName: string): string | undefined {
  return SERVER_PREFIX.exec(toolName)?.slice(1).find(Boolean);
}

export function withoutServer(toolName: string): string {
  return toolName.replace(SERVER_PREFIX, '') || toolName;
}

const ENVELOPE = new RegExp(`^(?:${sourcesOf(({ envelope }) => envelope)})`);

/** Where a tool's own output starts in its result. */
export function outputStartOf(resultText: string): number {
  return ENVELOPE.exec(resultText)?.[0].length ?? 0;
}

const FOOTER = new RegExp(sourcesOf(({ footer }) => footer));
/** A guess that holds any footer, with the tag that closes the result. */
const MOST_FOOTER_CHARS = 64;

/** A result's text up to its footer. Undefined where it has none. */
export function beforeFooterOf(resultText: string): string | undefined {
  const tailStart = Math.max(0, resultText.length - MOST_FOOTER_CHARS);
  const at = resultText.slice(tailStart).search(FOOTER);
  return at < 0 ? undefined : resultText.slice(0, tailStart + at);
}

const STATED_OUTCOMES = (['refused', 'cancelled', 'failed'] as const).map((outcome): [Outcome, RegExp] => [
  outcome,
  new RegExp(`^(?:<tool_use_error>)?(?:${sourcesOf(({ outcomes }) => outcomes?.[outcome])})`),
]);
const NO_SUCH_TOOL =
  /no such tool|unknown (?:tool|function)|unsupported (?:custom tool )?call|is not a valid tool|\b(?:tool|function) ["'`]?[\w.-]+["'`]? (?:is |was )?(?:not found|not registered|does not exist)/i;
/** A guess. Some message shapes have no flag for an error, and a longer result without one is a tool's real output. */
const MOST_NOTICE_CHARS = 400;

export function outcomeOf(resultText: string, isError: boolean, toolName = ''): Outcome {
  if (!isError && resultText.length > MOST_NOTICE_CHARS) return 'done';
  const head = resultText.slice(0, MOST_NOTICE_CHARS);
  // A tool that works may print the same words about another one.
  if (toolName && head.includes(toolName) && NO_SUCH_TOOL.test(head)) return 'noSuchTool';
  for (const [outcome, pattern] of STATED_OUTCOMES) if (pattern.test(head)) return outcome;
  return isError ? 'failed' : 'done';
}

const OPEN_STEP = new RegExp(
  sourcesOf(({ openStep }) => openStep),
  'g',
);

export function countOpenSteps(planText: string): number {
  return planText.match(OPEN_STEP)?.length ?? 0;
}
