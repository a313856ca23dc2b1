import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { jsonLines } from './json-lines';

export { jsonLines };

/** A folder that lasts as long as the test. An array is written as JSON Lines. */
export function scratch(files = {}) {
  // The temporary folder is a link on macOS, and may have a short name on Windows.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'ctxprof-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), Array.isArray(content) ? jsonLines(content) : content);
  }
  return folder;
}

export const traceFile = (content, sideFiles = {}) =>
  join(scratch({ 's1.jsonl': content, ...sideFiles }), 's1.jsonl');
