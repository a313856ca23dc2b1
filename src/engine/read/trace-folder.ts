import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { groupBy } from '../../core/basics/group';
import { FORMATS, recogniseFormat } from '../../core/formats';
import type { Format } from '../../core/formats/reader/format';
import { InputError } from '../../core/basics/input-error';
import type { Problem } from '../../core/model/trace';
import { findInHead } from './file-head';
import { plainPath } from './file-bytes';
import { leadsOutside } from './folder';

/** A guess that bounds the work where a folder of other files was named by mistake. */
const MOST_FILES = 50_000;

interface Member {
  file: string;
  format: Format;
  timeMs: number | null;
}

/** Where a folder is an agent's own for one run, as a Cline task's is: the file that opens that run. */
export async function mainFileIn(folder: string): Promise<string | undefined> {
  for (const name of (await readdir(folder)).sort()) {
    const file = join(folder, name);
    const format = FORMATS.find((each) => each.isMainFile?.(plainPath(name), basename(folder)));
    if (!format || leadsOutside(file, file)) continue;
    if (await findInHead(file, (value) => format.recognises(value))) return file;
  }
  return undefined;
}

/** A folder that is one trace, with a request or an event in each file. */
export class TraceFolder {
  /** The JSON files that are no part of it. */
  leftOut: Problem[] = [];
  private readonly members = new Map<string, Member>();

  constructor(private readonly folder: string) {}

  /** In the order of their times or, where one has none, of their names. */
  async files(): Promise<string[]> {
    const files = await this.list();
    for (const file of files) if (!this.members.has(file)) await this.examine(file);
    const known = files.flatMap((file) => this.members.get(file) ?? []);
    const format = commonestFormat(known);
    if (!format) {
      throw new InputError(
        `${this.folder}: this folder holds no files of one request each. Name a trace file instead.`,
      );
    }
    const message = `This file is no part of the ${format.name} trace in its folder, and was left out.`;
    this.leftOut = files
      .filter((file) => /\.jsonl?$/i.test(plainPath(file)) && this.members.get(file)?.format !== format)
      .map((file) => ({ file, line: 1, message }));
    const own = known.filter((member) => member.format === format);
    if (own.every(({ timeMs }) => timeMs !== null)) own.sort((a, b) => Number(a.timeMs) - Number(b.timeMs));
    return own.map(({ file }) => file);
  }

  private async list(): Promise<string[]> {
    const entries = await readdir(this.folder, { withFileTypes: true });
    const names = entries.filter((entry) => entry.isFile() || entry.isSymbolicLink()).map(({ name }) => name);
    if (names.length > MOST_FILES)
      throw new InputError(`${this.folder}: this folder holds more than the limit of ${MOST_FILES} files.`);
    return names
      .filter((name) => !name.startsWith('.'))
      .sort(new Intl.Collator('en', { numeric: true }).compare)
      .map((name) => join(this.folder, name));
  }

  private async examine(file: string): Promise<void> {
    // The folder may be somebody else's, whose links could lead to any file.
    if (leadsOutside(file, file)) return;
    const value = await findInHead(file, recogniseFormat);
    const format = recogniseFormat(value);
    if (format?.timeInFolder) this.members.set(file, { file, format, timeMs: format.timeInFolder(value) });
  }
}

function commonestFormat(members: Member[]): Format | undefined {
  return [...groupBy(members, ({ format }) => format)].sort((a, b) => b[1].length - a[1].length)[0]?.[0];
}
