import type { Variability } from './pieces';

// Most values in a prompt never change, so a value counts as changing only where its code or its name says so.

export const UNKNOWN: Variability = { pace: 'unknown' };

/** Calls that only turn their argument into text. */
const WRAPPERS = /^(?:(?:str|int|String|format|formatDate|JSON\.stringify|Math\.floor)?\(|await )+/;
const CLOCK =
  /^(?:new Date\((?:\)|Date\.now)|Date\(\)|(?:dayjs|moment|DateTime\.utc)\(\)|Temporal\.Now\.|(?:\w+\.)*(?:now|utcnow|today)\(|time\.(?:time|time_ns|ctime|asctime)\(\)|time\.strftime\([^,]*\)$)/;
const RANDOM =
  /^(?:(?:\w+\.)?(?:randomUUID|uuid[147]?|uuidv[147]|nanoid|token_hex)\(|Math\.random\(|random\.(?:random|randint)\()/;
const DAY_ONLY =
  /toLocaleDateString|toDateString|toISODate|plainDate|get(?:UTC)?(?:FullYear|Month|Date|Day)\(|\(0, ?(?:10|7|4)\)|\[0?:(?:10|7|4)\]|split\(.T.\)\[0\]|\bdate\(\)$|\.date\(\)|\bdate\.today|\.(?:year|month|day)\b/;
const STRFTIME_DAY = /%-?[aAbBdmyYFDx]/;
const STRFTIME_TIME = /%-?[HIMSTXcfsrR]/;
const DAY_PATTERN = /["'](?=[^"']*(?:YY|yy))[^"'Hhms]*["']/;
const DAY_OPTIONS = /^(?!.*\b(?:hour|minute|timeStyle)\b).*\b(?:year|dateStyle):/s;

/** What an expression in source code or in a template gives, where its text proves it. */
function variabilityOfCode(code: string): Variability | undefined {
  const core = code.trim().replace(WRAPPERS, '');
  if (RANDOM.test(core)) return { pace: 'request', holds: 'id', isProven: true };
  return CLOCK.test(core) ? { pace: clockPace(core), holds: 'clock', isProven: true } : undefined;
}

function clockPace(code: string): Variability['pace'] {
  const isDay = [DAY_ONLY, STRFTIME_DAY, DAY_PATTERN, DAY_OPTIONS].some((pattern) => pattern.test(code));
  return isDay && !STRFTIME_TIME.test(code) ? 'day' : 'request';
}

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
  [/^(?:user_)?(?:question|query)$|^user_(?:input|message)$/, { pace: 'request', holds: 'question' }],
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
  if (variability?.holds === 'clock' && variability.pace === 'request')
    return { ...variability, pace: clockPace(rest) };
  return variability ?? UNKNOWN;
}

export function variabilityOf(expression: string): Variability {
  return variabilityOfCode(expression) ?? variabilityOfName(expression);
}
