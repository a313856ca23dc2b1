import { asCount, asObject, asString, isObject, type JsonObject } from '../../basics/json';
import type { Place } from '../../model/block';
import type { Problem, Trace } from '../../model/trace';

const INPUT_COUNT = /^(?:(?:input|prompt)_?tokens?(?:_?count)?|tokens_?in)$/i;
/** What a tool was given or gave back is no bill of this run. */
const TOOL_DATA = new Set(['input', 'args', 'arguments', 'content', 'parts', 'toolUseResult']);
const MESSAGE_TYPE = /message|tool|assistant|user|human|model/i;
/** A guess at how deep a writer puts a bill. It bounds the walk of a file that has none. */
const MOST_USAGE_DEPTH = 7;
/** One message that adds nothing may be a repeat. A guess. */
const FEWEST_UNREAD = 2;

/** Notices a file that only resembles its format: one whose usage, or most of whose messages, the reader passed over. */
export class Coverage {
  private firstUsage: Place | undefined;
  private firstUnread: Place | undefined;
  private readCount = 0;
  private unreadCount = 0;
  /** Once a bill has been read, no record needs to be searched for one. */
  private hasBill = false;

  constructor(private readonly trace: Trace) {}

  note({ value, source }: { value: unknown; source: Place }, wasRead: boolean): void {
    this.hasBill ||= Boolean(this.trace.threads[0]?.calls.at(-1)?.usage);
    if (!this.hasBill && !this.firstUsage && statesUsage(value, MOST_USAGE_DEPTH)) this.firstUsage = source;
    if (wasRead) this.readCount++;
    else if (isMessage(value)) {
      this.unreadCount++;
      this.firstUnread ??= source;
    }
  }

  problems(): Problem[] {
    const { trace, firstUsage, firstUnread, readCount, unreadCount } = this;
    const problem = ({ file, line }: Place, what: string): Problem => ({
      file,
      line,
      message: `${what} The file may only resemble the ${trace.format.name} format.`,
    });
    const isMostlyUnread = firstUnread && unreadCount >= FEWEST_UNREAD && unreadCount > readCount;
    return [
      ...(isMostlyUnread
        ? [problem(firstUnread, `${unreadCount} messages from here on could not be read.`)]
        : []),
      ...(firstUsage && isUnbilled(trace)
        ? [problem(firstUsage, 'This states token usage that could not be read, so all sizes are estimates.')]
        : []),
    ];
  }
}

/** In a file of several runs, the usage may be another run's. */
function isUnbilled({ threads, stated, runs }: Trace): boolean {
  const isBilled = threads.some(({ calls }) =>
    calls.some(({ usage, outputTokens }) => usage ?? outputTokens),
  );
  return !isBilled && stated.inputTokens === 0 && !runs && threads.some(({ calls }) => calls.length > 0);
}

function statesUsage(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null || depth === 0) return false;
  for (const key in value) {
    const field = (value as JsonObject)[key];
    const isFound =
      typeof field === 'object'
        ? !TOOL_DATA.has(key) && statesUsage(field, depth - 1)
        : INPUT_COUNT.test(key) && asCount(field) > 0;
    if (isFound) return true;
  }
  return false;
}

function isMessage(record: unknown): boolean {
  const { type, role, message, data } = asObject(record);
  const holder = [message, data].find(isObject) ?? asObject(record);
  const content = holder.content ?? holder.parts ?? holder.text ?? holder.output ?? holder.result ?? message;
  const hasContent = (typeof content === 'string' || Array.isArray(content)) && content.length > 0;
  return hasContent && (Boolean(role ?? holder.role) || MESSAGE_TYPE.test(asString(type)));
}
