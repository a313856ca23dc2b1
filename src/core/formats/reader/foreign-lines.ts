import type { Format } from './format';

/** Names the records of another format that were joined to a trace, which its reader would pass over in silence. */
export function namingForeignLines(format: Format, others: Format[]): Format {
  return {
    ...format,
    createReader(builder, host) {
      const reader = format.createReader(builder, host);
      const named = new Set<Format>();
      return {
        ...reader,
        read(record) {
          const { value, source } = record;
          const other = format.recognises(value) ? undefined : others.find((each) => each.recognises(value));
          if (!other) return reader.read(record);
          if (named.has(other)) return;
          named.add(other);
          const message = `Records of another format (${other.name}) start here, and were skipped. Put them in a file of their own.`;
          builder.addProblem(source, message);
        },
      };
    },
  };
}
