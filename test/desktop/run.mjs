// Installs the packaged extension in a desktop VS Code, which it downloads, and runs inside.cjs there.
import { cpSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { runTests, runVSCodeCommand } from '@vscode/test-electron';

// A short path, since macOS limits that of the editor's socket.
const root = mkdtempSync(join(tmpdir(), 'cp-'));
const workspace = join(root, 'shop');
const profile = [`--user-data-dir=${join(root, 'profile')}`, `--extensions-dir=${join(root, 'extensions')}`];
const download = {
  version: process.env.VSCODE_VERSION || 'stable',
  cachePath: resolve('.scratch', 'desktop'),
};

cpSync('media/examples', workspace, { recursive: true });
writeFileSync(join(workspace, 'CLAUDE.md'), '@docs/gone.md\n');
await runVSCodeCommand([...profile, '--install-extension', resolve('context-profiler.vsix')], download);
await runTests({
  ...download,
  // The extension of `npm start`, which opens the example.
  extensionDevelopmentPath: resolve('scripts/open-example'),
  extensionTestsPath: resolve('test/desktop/inside.cjs'),
  launchArgs: [workspace, ...profile, '--disable-workspace-trust'],
});
