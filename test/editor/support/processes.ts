import { readdirSync, readFileSync, statSync } from 'node:fs';

/** Gives `empty` where the file or the process has gone meanwhile. */
export function unlessGone(read, empty) {
  try {
    return read();
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EACCES'].includes(error.code)) return empty;
    throw error;
  }
}

const procFile = (id, name) => unlessGone(() => readFileSync(`/proc/${id}/${name}`, 'utf8'), '');
const procFolder = (path) => unlessGone(() => readdirSync(`/proc/${path}`), []);

export const commandLineOf = (id) => procFile(id, 'cmdline');

export function descendantsOf(id) {
  const all = procFolder('').filter((name) => /^\d+$/.test(name));
  const parents = all.map((own) => Number(/^PPid:\t(\d+)/m.exec(procFile(own, 'status'))?.[1]));
  const below = (parent) =>
    all
      .filter((_, index) => parents[index] === parent)
      .flatMap((own) => [Number(own), ...below(Number(own))]);
  return below(id);
}

/** The editor tells nobody when a watch has begun, but Linux lists it. Elsewhere this is always true. */
export function watches(ids, path) {
  if (process.platform !== 'linux') return true;
  const entry = ` ino:${statSync(path, { bigint: true }).ino.toString(16)} `;
  return ids.some((id) =>
    procFolder(`${id}/fdinfo`).some((file) => procFile(id, `fdinfo/${file}`).includes(entry)),
  );
}
