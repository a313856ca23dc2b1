/** Text that a program is likely to write anew for each request. */
export interface Volatile {
  kind: 'timestamp' | 'id';
  charOffset: number;
  text: string;
}

const MONTH = String.raw`(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?`;
const WEEKDAY = String.raw`(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?`;
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?[AP]M|Z|[+-]\d\d:?\d\d)?`;
const DATES = [
  String.raw`\d{4}[-/]\d\d[-/]\d\d`,
  String.raw`\d\d?[/.]\d\d?[/.]\d{4}`,
  String.raw`${WEEKDAY}${MONTH} \d\d?(?:st|nd|rd|th)?,? \d{4}`,
  String.raw`${WEEKDAY}\d\d? ${MONTH} \d{4}`,
];
/** Unix time in seconds or milliseconds, from 2020 to 2033. */
const EPOCH = String.raw`1[6-9]\d{8}(?:\d{3}|\.\d{1,7})?`;
const TIMESTAMP = `(?:${DATES.join('|')})(?:(?:T|,? | at )${CLOCK})?|${CLOCK}|${EPOCH}`;
/** A UUID, a hash from Git's short length on, and a prefix with a random tail. The other lengths are guesses. */
const IDS = [
  String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
  String.raw`(?=[a-f]{0,63}\d)(?=\d{0,63}[a-f])[\da-f]{7,64}`,
  String.raw`[a-z]{2,12}[_-](?=[a-z]{0,63}\d)[\da-z]{8,64}`,
];
const VOLATILE = new RegExp(String.raw`\b(?:(${TIMESTAMP})|${IDS.join('|')})\b`, 'gi');

/** Dates, times and generated ids, in order. Only a second request shows whether one really changes. */
export function findVolatile(text: string): Volatile[] {
  return Array.from(text.matchAll(VOLATILE), (match) => ({
    kind: match[1] === undefined ? 'id' : 'timestamp',
    charOffset: match.index,
    text: match[0],
  }));
}
