// Opens the example in an editor with a profile of its own, so that the user's stays as it is.
import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import which from 'which';

const EDITORS = process.argv[2] ? [process.argv[2]] : ['code', 'codium', 'cursor', 'code-server'];
const EXAMPLE = 'invoice-rounding.jsonl';
const CODE_SERVER_ADDRESS = `127.0.0.1:${process.env.PORT ?? 8377}`;
const scratch = resolve('.scratch', 'start');

function run(command, args, env = {}) {
  const { status, error } = spawn.sync(command, args, { stdio: 'inherit', env: { ...process.env, ...env } });
  if (status === 0 || (status === null && !error)) return;
  console.error(`${command} failed${error ? `: ${error.message}` : ''}.`);
  process.exit(1);
}

function createProfile() {
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(join(scratch, 'profile', 'User'), { recursive: true });
  const settings = {
    'workbench.startupEditor': 'none',
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
    'workbench.editorAssociations': { '*.jsonl': 'contextProfiler.inspector' },
    'git.openRepositoryInParentFolders': 'never',
    'security.workspace.trust.enabled': false,
    'telemetry.telemetryLevel': 'off',
  };
  writeFileSync(join(scratch, 'profile', 'User', 'settings.json'), JSON.stringify(settings));
  cpSync('media/examples', join(scratch, 'example'), { recursive: true });
  // The editor takes up what lies in a new extensions folder.
  cpSync('scripts/open-example', join(scratch, 'extensions', 'start.open-example-1.0.0'), {
    recursive: true,
  });
  return ['--user-data-dir', join(scratch, 'profile'), '--extensions-dir', join(scratch, 'extensions')];
}

function openInDesktopEditor(editor, profile) {
  run(editor, [...profile, '--install-extension', 'context-profiler.vsix']);
  run(editor, [...profile, '--new-window', join(scratch, 'example'), join(scratch, 'example', EXAMPLE)]);
}

function openInCodeServer(editor, profile) {
  // It keeps a settings file and logs outside the profile, unless it is told otherwise.
  const env = { XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch, PASSWORD: randomBytes(9).toString('hex') };
  run(editor, [...profile, '--install-extension', 'context-profiler.vsix'], env);
  const folder = pathToFileURL(join(scratch, 'example')).pathname;
  console.log(`\nOpen http://${CODE_SERVER_ADDRESS}/?folder=${folder}`);
  console.log(`The password is ${env.PASSWORD}. Ctrl+C stops the editor.\n`);
  run(
    editor,
    [...profile, '--bind-addr', CODE_SERVER_ADDRESS, '--disable-telemetry', '--disable-update-check'],
    env,
  );
}

async function printReport() {
  await import('./build.mjs');
  console.log(
    `No editor was found on PATH (${EDITORS.join(', ')}). This is the report of a made-up example.\n`,
  );
  const page = join(scratch, 'example-report.html');
  mkdirSync(scratch, { recursive: true });
  run(process.execPath, [
    'dist/cli.js',
    'analyze',
    `media/examples/${EXAMPLE}`,
    '--html',
    page,
    '--include-text',
  ]);
  console.log(`\nThe same run in the inspector, for a browser: ${pathToFileURL(page).href}`);
}

const name = EDITORS.find((candidate) => which.sync(candidate, { nothrow: true }));
if (name) {
  await import('./package.mjs');
  (basename(name) === 'code-server' ? openInCodeServer : openInDesktopEditor)(name, createProfile());
} else await printReport();
