// Folders of text: <scratch>/<fit or judge>/<kind>/<source>/<any file>, with one text a file.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type Use = 'fit' | 'judge';

export interface Source {
  use: Use;
  kind: string;
  name: string;
  texts: string[];
}

export function* readSources(scratch: string, use: Use): Generator<Source> {
  for (const kind of readdirSync(join(scratch, use)).sort()) {
    for (const name of readdirSync(join(scratch, use, kind)).sort()) {
      const texts = filesUnder(join(scratch, use, kind, name)).map((file) => readFileSync(file, 'utf8'));
      yield { use, kind, name, texts };
    }
  }
}

export function writeSource(scratch: string, { use, kind, name, texts }: Source): void {
  const folder = join(scratch, use, kind, name.replaceAll('/', '+'));
  mkdirSync(folder, { recursive: true });
  texts.forEach((text, index) => writeFileSync(join(folder, `${index}.txt`), text));
}

/** Regular files in a fixed order. Links are left out. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path);
      return entry.isFile() ? [path] : [];
    })
    .sort();
}
