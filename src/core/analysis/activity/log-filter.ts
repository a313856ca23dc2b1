/** What a filter for failures makes of a log. */
export interface FilteredLog {
  lines: number;
  keptLines: number;
  /** Of the characters. */
  keptShare: number;
}

/** A guess: a shorter output is read at a glance. */
const LEAST_LINES = 30;
/** A guess: a text is a log when half of its lines are routine. */
const LEAST_ROUTINE_SHARE = 0.5;
/** Guesses at what a failure needs around it: its heading, and the top of its stack. */
const LINES_BEFORE_FAILURE = 2;
const LINES_AFTER_FAILURE = 6;
/** A guess. A run's totals come last. */
const CLOSING_LINES = 5;
/** A guess, which bounds the work on a minified line. */
const MOST_LINE_CHARS = 240;

/** A passing test, a step of a build or an install, or a log line with a level or a time of day. */
const ROUTINE =
  /^\s*(?:[✓✔√]|ok\b|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|\? .*\[no test files|\[ *\d+(?:%|\/\d+)\]|(?:Compiling|Downloading|Downloaded|Collecting|Installing|Checking|Fetching|Building|Unpacking|Setting up|Requirement already|go: downloading) )|\b(?:PASSED|INFO|DEBUG|TRACE)\b|\.\.\. ok$|\[ *\d+%\]$|^(?:[^\t]*\t){0,2}\W{0,2}(?:[\d/-]{10}[T ]|\w{3} +\d\d? )?\d\d:\d\d:\d\d/;
const FAILURE =
  /\b(?:errors?|err|fail(?:ed|ure|ing|s)?|fatal|panic|traceback|warn(?:ing)?)\b|exception|[✗✘×]|^E {2}/i;

/** Null where the text is no log. */
export function filterLog(output: string): FilteredLog | null {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  if (lines.length < LEAST_LINES) return null;
  const heads = lines.map((line) => line.slice(0, MOST_LINE_CHARS).trimEnd());
  if (heads.filter((line) => ROUTINE.test(line)).length < lines.length * LEAST_ROUTINE_SHARE) return null;
  const isKept = lines.map((_, index) => index >= lines.length - CLOSING_LINES);
  heads.forEach((line, index) => {
    if (FAILURE.test(line))
      isKept.fill(true, Math.max(0, index - LINES_BEFORE_FAILURE), index + LINES_AFTER_FAILURE + 1);
  });
  const kept = lines.filter((_, index) => isKept[index]);
  return { lines: lines.length, keptLines: kept.length, keptShare: kept.join('\n').length / output.length };
}
