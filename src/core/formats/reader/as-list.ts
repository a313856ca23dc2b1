import type { Format } from './format';
import { itemsAt } from './parts';

/** A guess at how many records of bookkeeping can open a file. */
const MOST_TRIED_ITEMS = 50;

/** Also takes a format's records as one JSON array, as `jq --slurp` and some exports write them. */
export function alsoAsList(format: Format): Format {
  return {
    ...format,
    recognises: (value) =>
      (Array.isArray(value) ? value.slice(0, MOST_TRIED_ITEMS) : [value]).some((item) =>
        format.recognises(item),
      ),
    createReader(builder, host) {
      const reader = format.createReader(builder, host);
      return {
        ...reader,
        read(record) {
          if (!Array.isArray(record.value)) return reader.read(record);
          for (const item of itemsAt(record)) reader.read(item);
        },
      };
    },
  };
}
