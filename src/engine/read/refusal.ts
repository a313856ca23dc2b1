import { FORMATS } from '../../core/formats';
import { InputError } from '../../core/basics/input-error';
import { PAST_NESTING_LIMIT, TOO_DEEP } from './json-text';

/** Says why a file is no trace, from its first records. A damaged line has no value. */
export function refusalOf(file: string, head: { value: unknown; line: number }[]): InputError {
  const supported = `Supported: ${[...new Set(FORMATS.map(({ name }) => name))].join(', ')}.`;
  if (head.length === 0) return new InputError(`${file}: the file is empty. ${supported}`);
  for (const { value, line } of head) {
    if (value === TOO_DEEP)
      return new InputError(`${file}: the record at line ${line} is ${PAST_NESTING_LIMIT}.`);
    for (const format of FORMATS) {
      const missing = format.nearMiss?.(value);
      if (missing)
        return new InputError(`${file}: this resembles the ${format.name} format, but ${missing}.`);
    }
  }
  const damaged = head.filter(({ value }) => value === undefined);
  if (damaged[0] && damaged.length * 2 > head.length)
    return new InputError(
      `${file}: this is not valid JSON or JSON Lines in UTF-8, from line ${damaged[0].line} on. ${supported}`,
    );
  return new InputError(`${file}: this is not a trace in a known format. ${supported}`);
}
