import { InputError } from '../../../core/basics/input-error';
import { Pages } from './pages';
import { cellsOf, type Cell, type Value } from './trees';

export type TableRow = Record<string, Value | undefined>;

/** A table or an index. */
interface Definition {
  isIndex: boolean;
  table: string;
  rootPage: number;
  columns: string[];
}

const SCHEMA_PAGE = 1;
/** A writer moves its log into the database every few megabytes, so a second try nearly always holds. */
const MOST_TRIES = 4;

const everyCell = (): number => 0;

export function readDatabase<Result>(file: string, read: (database: Database) => Result): Result {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const pages = new Pages(file);
    try {
      const result = read(new Database(pages));
      if (pages.isUnchanged()) return result;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      if (pages.isUnchanged()) throw new InputError(`${file}: this SQLite database is damaged or cut off.`);
    } finally {
      pages.close();
    }
  }
  throw new InputError(`${file}: it was rewritten while it was being read. Try again.`);
}

export class Database {
  private readonly definitions: Definition[];

  constructor(private readonly pages: Pages) {
    this.definitions = [...cellsOf(pages, SCHEMA_PAGE, everyCell)].map((cell) => {
      const [type, , table, rootPage, sql] = cell.values();
      // A partial index lacks rows, so it counts as one without columns.
      const columns = type === 'index' && /\bwhere\b/i.test(String(sql)) ? [] : columnsOf(String(sql));
      return { isIndex: type !== 'table', table: String(table), rootPage: Number(rootPage), columns };
    });
  }

  hasTable(name: string): boolean {
    return this.tableNamed(name) !== undefined;
  }

  rows(name: string): TableRow[] {
    const table = this.tableNamed(name);
    return table ? [...cellsOf(this.pages, table.rootPage, everyCell)].map((cell) => rowOf(table, cell)) : [];
  }

  /** Through an index on the column, where there is one. The value must be ASCII. */
  rowsWhere(name: string, column: string, value: string): TableRow[] {
    const { pages } = this;
    const table = this.tableNamed(name);
    const index = this.definitions.find(
      (each) => each.isIndex && each.table === name && each.columns[0] === column,
    );
    if (!table || !index) return this.rows(name).filter((row) => row[column] === value);
    const byKey = (cell: Cell): number => {
      const key = String(cell.values()[0] ?? '');
      return key < value ? -1 : Number(key > value);
    };
    return [...cellsOf(pages, index.rootPage, byKey)].flatMap((entry) => {
      const wantedId = Number(entry.values().at(-1));
      return [...cellsOf(pages, table.rootPage, ({ rowId }) => rowId - wantedId)].map((cell) =>
        rowOf(table, cell),
      );
    });
  }

  private tableNamed(name: string): Definition | undefined {
    return this.definitions.find(({ isIndex, table }) => !isIndex && table === name);
  }
}

/** The first word of each item between the outer brackets. A table's constraints come last, and so name no value. */
function columnsOf(sql: string): string[] {
  const items = sql.slice(sql.indexOf('(') + 1).replace(/'[^']*'|\([^()]*\)/g, '');
  return items.split(',').map((item) => /\w+/.exec(item)?.[0] ?? '');
}

function rowOf({ columns }: Definition, cell: Cell): TableRow {
  return Object.fromEntries(cell.values().map((value, index) => [columns[index] ?? '', value]));
}
