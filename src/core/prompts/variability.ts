import type { Variability } from './pieces';

// Most values in a prompt never change, so a value counts as changing only where its code or its name says so.

export const UNKNOWN: Variability = { pace: 'unknown' };

/** Calls that only turn their argument into text. */
const WRAPPERS = /^(?:(?:str|int|String|format|formatDate|JSON\.stringify|Math\.floor)?\(|await )+/;
const CLOCK =
  /^(?:new Date(?:$|\((?:\)|Date\.now))|Date\(\)|(?:dayjs|moment)(?:\.utc)?\(\)|DateTime\.(?:utc|local)\(\)|Temporal\.Now\.|(?:\w+\.)*(?:now|utcnow|today)\(|(?:time\.)?(?:time|time_ns|ctime|asctime|localtime|gmtime)\(\)|(?:time\.)?strftime\((?:"[^"]*"|'[^']*'|\w+)\)$|new Intl\.DateTimeFormat\([^()]*\)\.format\(\))/;
const RANDOM =
  /^(?:(?:\w+\.)?(?:randomUUID|uuid[147]?|uuidv[147]|nanoid|token_hex)\(|Math\.random\(|random\.(?:random|randint)\()/;
const TYPED_IN = /^input\(/;
const DAY_ONLY =
  /toLocaleDateString|toDateString|toISODate|plainDate|format_?[dD]ate\(|Intl\.DateTimeFormat|get(?:UTC)?(?:FullYear|Month|Date|Day)\(|\(0, ?(?:10|7|4)\)|\[0?:(?:10|7|4)\]|split\(.T.\)\[0\]|\bdate\(\)$|\.date\(\)|\bdate\.today|\.(?:year|month|day|weekday)\b/;
const DAY_FORMAT =
  /%-?[aAbBdmyYFDx]|["'][^"']*(?:YY|yy|MMM|EEE|ddd)|\b(?:year|month|weekday|dateStyle):|representation: .date/;
const TIME_FORMAT = /%-?[HIMSTXcfsrR]|[Hh][:.]?mm|\b(?:hour|minute|timeStyle):/;

/** What an expression in source code or in a template gives, where its text proves it. */
export function variabilityOfCode(code: string): Variability | undefined {
  const core = code.trim().replace(WRAPPERS, '');
  if (RANDOM.test(core)) return { pace: 'request', holds: 'id', isProven: true };
  if (TYPED_IN.test(core)) return { pace: 'request', holds: 'question', isProven: true };
  return CLOCK.test(core) ? { pace: clockPace(core), holds: 'clock', isProven: true } : undefined;
}

/** A clock changes only daily once a format has left out its time. */
export function formattedAs<Value extends Variability>(value: Value, format: string): Value {
  return value.holds === 'clock' && value.pace === 'request' ? { ...value, pace: clockPace(format) } : value;
}

function clockPace(code: string): Variability['pace'] {
  return (DAY_ONLY.test(code) || DAY_FORMAT.test(code)) && !TIME_FORMAT.test(code) ? 'day' : 'request';
}

/** These often hold something else, so they say where a value belongs and not how often it changes. */
const LOOSE_NAMES: [RegExp, Variability['holds']][] = [
  [/^(?:contexts?|sources|excerpts|snippets)$/, 'documents'],
  [/^input$/, 'question'],
];

const NAMES: [RegExp, Variability][] = [
  [
    /^(?:get_)?(?:(?:current|cur|now|local|utc)_(?:date_?)?time(?:stamp)?|(?:utc_?|time_)?now|datetime|timestamp)(?:_(?:str|string|iso|utc|seconds|ms))?$/,
    { pace: 'request', holds: 'clock' },
  ],
  [
    /^(?:get_)?(?:(?:current|cur|todays?)_date|today|date)(?:_(?:str|string|iso|info))?$/,
    { pace: 'day', holds: 'clock' },
  ],
  [/^(?:(?:request|trace|correlation)_id|uuid|nonce)$/, { pace: 'request', holds: 'id' }],
  [/^(?:session|conversation|thread|run)_id$/, { pace: 'session', holds: 'id' }],
  [
    /^(?:user_)?(?:question|query)(?:_str|_text)?$|^user_(?:input|message)$/,
    { pace: 'request', holds: 'question' },
  ],
  [
    /^(?:retrieved_\w+|documents?|docs|chunks|passages|search_results|context_str)$/,
    { pace: 'request', holds: 'documents' },
  ],
  [/^(?:(?:chat|conversation|message)_)?history$/, { pace: 'request', holds: 'history' }],
];

/** A guess from the name that an expression starts with. A field such as `order.timestamp` is data, and says nothing. */
export function variabilityOfName(expression: string): Variability {
  const [, name = '', rest = ''] = /^\$?(?:input:)?(\w+)(.*)/s.exec(expression.trim()) ?? [];
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();
  const variability = NAMES.find(([pattern]) => pattern.test(words))?.[1];
  if (variability) return formattedAs(variability, rest);
  const holds = /^\s*(?:$|\|)/.test(rest) && LOOSE_NAMES.find(([pattern]) => pattern.test(words))?.[1];
  return holds ? { ...UNKNOWN, holds } : UNKNOWN;
}

export function variabilityOf(expression: string): Variability {
  return variabilityOfCode(expression) ?? variabilityOfName(expression);
}
