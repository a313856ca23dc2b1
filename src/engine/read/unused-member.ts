import { MOST_LEVELS } from '../../core/basics/json';
import { containerEnd } from '../../core/basics/json-ranges';
import type { UnusedMember } from '../../core/formats/reader/format';

/** Measured on Claude Code's transcripts: in a shorter line, the search costs more than the parsing that it saves. */
const LEAST_LINE_BYTES = 3000;

/** Gives a function that empties a member of a line of JSON, so that it is never decoded or parsed. */
export function emptying({ name, unlessHolding }: UnusedMember): (line: Buffer) => Buffer {
  // Inside a string these quotes would be escaped, so only a key can match.
  const [opening, wanted] = [Buffer.from(`,"${name}":{`), Buffer.from(`"${unlessHolding}":`)];
  return (line) => {
    const found = line.length < LEAST_LINE_BYTES ? -1 : line.indexOf(opening);
    if (found < 0) return line;
    const start = found + opening.length;
    // The member is one level inside its record.
    const end = containerEnd(line, start - 1, MOST_LEVELS - 1);
    if (typeof end !== 'number' || line.subarray(start, end).includes(wanted)) return line;
    return Buffer.concat([line.subarray(0, start), line.subarray(end - 1)]);
  };
}
