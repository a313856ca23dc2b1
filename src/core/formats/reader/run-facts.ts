import type { Place, Source } from '../../model/block';
import type { StatedTotal } from '../../model/trace';
import type { TraceBuilder } from './builder';

/** What a record of any format can say of its run as a whole. No linker sees these. */
export type RunFact<Row> =
  | { fact: 'title'; title: string }
  | { fact: 'total'; total: Partial<StatedTotal> }
  // A problem may have lost a bill, and a note has not.
  | { fact: 'problem' | 'note'; place: Place; message: string }
  // One run of a file that may hold several. Give `rows` as a generator, so that only the run that is shown is extracted.
  | { fact: 'run'; source: Source; title: string; rows: Rows<Row> };

export type Rows<Row> = Iterable<Row | RunFact<Row>>;

export function problemAt(place: Place, message: string): RunFact<never> {
  return { fact: 'problem', place, message };
}

export function isFact<Row extends object>(row: Row | RunFact<Row>): row is RunFact<Row> {
  return 'fact' in row;
}

/** Notes the facts in the trace, and gives each other row to `link`. */
export function dealOut<Row extends object>(
  rows: Rows<Row>,
  builder: TraceBuilder,
  link: (row: Row) => void,
): void {
  for (const row of rows) {
    if (!isFact(row)) link(row);
    else if (row.fact === 'title') builder.trace.title = row.title || null;
    else if (row.fact === 'total') builder.stateTotal(row.total);
    else if (row.fact === 'run') {
      const run = builder.runs.offer(row.source.byteOffset, row.title);
      if (builder.runs.takes(run, row.source)) dealOut(row.rows, builder, link);
    } else if (row.fact === 'note') builder.addNote(row.place, row.message);
    else builder.addProblem(row.place, row.message);
  }
}
