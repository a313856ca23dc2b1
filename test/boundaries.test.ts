import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from './support/files';

/** What the editor and the views may know of the core. */
const PLAIN = ['basics', 'model', 'views', 'wording'];
const CORE = [
  ...PLAIN,
  'providers',
  'shell',
  'agents',
  'tokens',
  'messages',
  'formats',
  'prompts',
  'analysis',
  'rules',
  'report',
];
const core = (...names) => names.map((name) => `src/core/${name}`);
const FOLDERS = [...core(...CORE), 'src/protocol', 'src/engine', 'src/extension', 'src/cli', 'webview'];
const TOOLKIT = '@vscode/webview-ui-toolkit';

function foldersBefore(name) {
  const before = CORE.slice(0, CORE.indexOf(name));
  return CORE.indexOf(name) < CORE.indexOf('analysis')
    ? before
    : before.filter((other) => other !== 'formats');
}

/** What each folder may import beside itself, as docs/architecture.md has it. */
const ALLOWED = {
  ...Object.fromEntries(CORE.map((name) => [`src/core/${name}`, core(...foldersBefore(name))])),
  'src/protocol': core(...PLAIN),
  'src/engine': [...core(...CORE), 'src/protocol', 'node:fs'],
  'src/cli': [...core(...CORE), 'src/protocol', 'src/engine', 'node:fs'],
  'src/extension': [...core(...PLAIN), 'src/protocol', 'node:fs', 'vscode'],
  webview: [...core(...PLAIN), 'src/protocol'],
};

/** Lints a made-up tree whose files each import all of `targets`, and gives those that the linter lets through. */
function permitted(files: string[], targets: string[], suffix = '/any') {
  const specifier = (file, target) => {
    if (!FOLDERS.includes(target)) return target;
    const path = posix.relative(posix.dirname(file), target + suffix);
    return path.startsWith('.') ? path : `./${path}`;
  };
  const cwd = scratch({
    '.oxlintrc.json': readFileSync('.oxlintrc.json', 'utf8'),
    ...Object.fromEntries(
      files.map((file) => [file, targets.map((target) => `import '${specifier(file, target)}';`).join('\n')]),
    ),
  });
  const linter = resolve('node_modules/oxlint/bin/oxlint');
  const { stdout } = spawnSync(process.execPath, [linter, '--format', 'json'], { cwd, encoding: 'utf8' });
  const refused = JSON.parse(stdout)
    .diagnostics.filter(({ code }) => code.includes('no-restricted-imports'))
    .map(({ filename, labels }) => `${filename.replaceAll('\\', '/')} ${labels[0].span.line}`);
  return files.map((file) => targets.filter((_, index) => !refused.includes(`${file} ${index + 1}`)));
}

test('every folder of the core has its place in the order', () => {
  const folders = readdirSync('src/core', { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual(CORE.toSorted());
});

test.each([
  { name: 'a file', file: 'a.ts', suffix: '/any' },
  { name: "a folder's index, from a sub-folder", file: 'deep/a.ts', suffix: '' },
])('the linter refuses each import across a boundary, of $name', ({ file, suffix }) => {
  const files = FOLDERS.map((folder) => `${folder}/${file}`);
  const found = permitted(files, [...FOLDERS, 'node:fs', 'vscode'], suffix);
  FOLDERS.forEach((folder, index) =>
    expect(new Set(found[index]), folder).toEqual(new Set([folder, ...ALLOWED[folder]])),
  );
});

test('one view may import the toolkit, and one the queries of the core', () => {
  const files = ['webview/a.tsx', 'webview/controls.tsx', 'webview/export/page-host.ts'];
  const targets = [TOOLKIT, ...core('report', 'formats'), 'src/engine', 'node:fs'];
  expect(permitted(files, targets)).toEqual([[], [TOOLKIT], core('report')]);
});
