import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { listFiles, PackageManager } from '@vscode/vsce';
import ignore from 'ignore';
import { expect, test } from 'vitest';

const inExtension = await listFiles({ packageManager: PackageManager.None });
const npmIgnore = ignore().add(readFileSync('.npmignore', 'utf8'));
// npm always packs the README.
const inNpm = inExtension.filter((file) => file === 'README.md' || !npmIgnore.ignores(file));

const targetsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) =>
    posix.join(posix.dirname(page), link),
  );

test.each([
  ['the extension', inExtension],
  ['the npm package', inNpm],
])('every link of the manual leads to a file that %s holds', (_, files) => {
  const targets = files.filter((file) => /^(?:docs\/)?[^/]+\.md$/.test(file)).flatMap(targetsOf);
  expect(targets).toContain('docs/formats.md');
  expect(targets.filter((target) => !files.includes(target))).toEqual([]);
});
