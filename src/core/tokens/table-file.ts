import { tablesIn, type Tables } from './tables';

// The core's only use of Node. Reading the file takes a millisecond, where a script that held the same
// numbers would cost every start-up twenty. No webview measures text, so none gets here.
declare const process: {
  getBuiltinModule(name: 'node:fs'): { readFileSync(file: object): Uint8Array };
};
declare const URL: new (path: string, base: string) => object;

/** The build puts the file beside the bundles. */
export function readTables(): Tables {
  const file = new URL('estimator.bin', (import.meta as { url: string }).url);
  const { buffer, byteOffset, length } = process.getBuiltinModule('node:fs').readFileSync(file);
  return tablesIn(new Int32Array(buffer, byteOffset, length / 4));
}
