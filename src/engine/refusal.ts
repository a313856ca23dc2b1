import { FORMATS } from '../core/formats';
import { InputError } from '../core/model/input-error';

/** Says why a file is no trace, from the values of its first lines. A damaged line has none. */
export function refusalOf(file: string, values: unknown[]): InputError {
  if (values.length === 0) return new InputError(`${file}: the file is empty.`);
  for (const value of values) {
    for (const format of FORMATS) {
      const missing = format.nearMiss?.(value);
      if (missing)
        return new InputError(`${file}: this resembles the ${format.name} format, but ${missing}.`);
    }
  }
  const cause = values.some((value) => typeof value === 'object')
    ? 'this is not a trace in a known format'
    : 'this is not valid JSON or JSON Lines in UTF-8';
  return new InputError(`${file}: ${cause}. Supported: ${FORMATS.map(({ name }) => name).join(', ')}.`);
}
