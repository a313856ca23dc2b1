import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { jsonLines } from '../../support/json-lines';
import { codeServer, EXTENSIONS, findProgram, SCRATCH } from './install';

export const EXAMPLE = 'invoice-rounding.jsonl';

const VIEWPORT = { width: 1400, height: 900 };
const LISTENING = /listening on (http:\S+)/;
const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  // A tooltip that opens under a resting pointer would take the next click.
  'workbench.hover.delay': 3_600_000,
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
};

/** A real VS Code with the packaged extension, on a scratch workspace that holds the example and `files`. */
export async function startEditor({
  files = {},
  settings = {},
  isTrusted = true,
  viewport = VIEWPORT,
  scale = 1,
} = {}) {
  const editor = new Editor();
  cpSync('media/examples', editor.workspace, { recursive: true });
  for (const [path, content] of Object.entries(files)) editor.write(path, content);
  editor.configure({ ...SETTINGS, ...settings });
  return launched(editor, () => editor.launch(isTrusted, viewport, scale));
}

/** The editor that `npm start` opens, with the folder and the password that it prints. */
export function startByScript() {
  const editor = new Editor();
  return launched(editor, async () => {
    const { command, env } = codeServer(editor.home);
    const printed = await editor.serve(process.execPath, ['scripts/start.mjs', command], {
      ...env,
      PORT: '0',
    });
    await editor.browse(LISTENING.exec(printed)[1] + /Open http:\S+(\?\S+)/.exec(printed)[1], VIEWPORT, 1);
    await editor.page.locator('input[type=password]').fill(/The password is (\w+)/.exec(printed)[1]);
    await editor.page.keyboard.press('Enter');
  });
}

async function launched(editor, launch) {
  try {
    await launch();
  } catch (error) {
    await editor.close();
    throw error;
  }
  return editor;
}

class Editor {
  constructor() {
    const root = mkdtempSync(join(tmpdir(), 'ctxprof-editor-'));
    this.root = root;
    this.home = join(root, 'home');
    this.workspace = join(root, 'workspace');
    this.settingsFile = join(root, 'profile', 'User', 'settings.json');
    this.settings = {};
    mkdirSync(this.home);
  }

  async launch(isTrusted, viewport, deviceScaleFactor) {
    const { command, env } = codeServer(this.home);
    const folders = ['--user-data-dir', join(this.root, 'profile'), '--extensions-dir', EXTENSIONS];
    const flags = [
      '--auth',
      'none',
      '--bind-addr',
      '127.0.0.1:0',
      '--disable-telemetry',
      '--disable-update-check',
    ];
    const trust = isTrusted ? ['--disable-workspace-trust'] : [];
    const [, address] = LISTENING.exec(await this.serve(command, [...folders, ...flags, ...trust], env));
    await this.browse(`${address}?folder=${this.workspace}`, viewport, deviceScaleFactor);
    await this.ready();
  }

  /** Gives what the server has printed by the time that it listens. */
  serve(command, args, env) {
    // With no gallery, the server asks nobody for updates.
    this.server = spawn(command, args, { env: { ...env, EXTENSIONS_GALLERY: '{}' }, detached: true });
    return outputUntilListening(this.server);
  }

  async browse(url, viewport, deviceScaleFactor) {
    const executablePath = findProgram('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
    const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
    this.browser = await chromium.launch({
      executablePath,
      args,
      env: { HOME: this.home, PATH: process.env.PATH },
    });
    this.page = await this.browser.newPage({
      viewport,
      deviceScaleFactor,
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    this.page.setDefaultTimeout(60_000);
    await this.page.goto(url);
  }

  async ready() {
    await this.page.locator('.activitybar a[aria-label^="Context Profiler"]').waitFor({ state: 'attached' });
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  /** An array is written as JSON Lines, and a URL's file is copied. */
  write(path, content) {
    const file = join(this.workspace, path);
    mkdirSync(dirname(file), { recursive: true });
    if (content instanceof URL) cpSync(content, file);
    else writeFileSync(file, Array.isArray(content) ? jsonLines(content) : content);
    return file;
  }

  read(path) {
    return readFileSync(join(this.workspace, path), 'utf8');
  }

  /** Changes user settings. A running editor picks them up. */
  configure(settings) {
    mkdirSync(dirname(this.settingsFile), { recursive: true });
    writeFileSync(this.settingsFile, JSON.stringify(Object.assign(this.settings, settings)));
  }

  /** Types into the quick input, and takes the first row that holds `rowText`. */
  async pick(typed, rowText = typed) {
    await this.page.locator('.quick-input-box input').fill(typed);
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: rowText }).first().click();
  }

  /** Answers the editor's own dialog for opening or saving a file. */
  async typePath(path) {
    const input = this.page.locator('.quick-input-widget input');
    await this.page.locator('.quick-input-list .monaco-list-row', { hasText: '..' }).first().waitFor();
    await input.fill(join(this.workspace, path));
    const ok = this.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' });
    const closes = () =>
      ok.waitFor({ state: 'hidden', timeout: 5000 }).then(
        () => true,
        () => false,
      );
    // The dialog drops a click while it is listing the typed folder.
    await ok.click();
    if (!(await closes())) await ok.click();
  }

  /** Takes a built-in theme's name, and waits until the webviews have it. */
  async useTheme(name) {
    await this.command('Preferences: Color Theme');
    await this.pick(name);
    const kind = /Contrast/.test(name) ? 'high-contrast' : name.split(' ')[0].toLowerCase();
    await (await this.panel()).locator(`body.vscode-${kind}`).waitFor();
  }

  async openQuickInput() {
    // A webview that has the focus would get the keys instead.
    await this.page.locator('.command-center-center').click();
  }

  async command(title) {
    await this.openQuickInput();
    await this.pick(`>${title}`, title);
  }

  async open(path) {
    const name = path.split('/').at(-1);
    await this.openQuickInput();
    await this.pick(join(this.workspace, path), name);
    await this.page.locator('.tab.active', { hasText: name }).first().waitFor();
  }

  panel() {
    return this.webview('panel');
  }

  inspector() {
    return this.webview('inspector');
  }

  /** The frame of the visible webview that runs the named page. */
  async webview(name) {
    for (const deadline = Date.now() + 90_000; Date.now() < deadline; await this.page.waitForTimeout(100)) {
      for (const frame of this.page.frames()) {
        const isPage = (script) =>
          Boolean(
            document.querySelector(`script[src$="/${script}.js"]`) &&
            document.querySelector('main') &&
            innerWidth > 0,
          );
        if (await frame.evaluate(isPage, name).catch(() => false)) return frame;
      }
    }
    throw new Error(`The ${name} did not load.`);
  }

  async setSideBarWidth(pixels) {
    const { x, y, width, height } = await this.page.locator('.part.sidebar').boundingBox();
    await this.page.mouse.move(x + width, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + pixels, y + height / 2, { steps: 4 });
    await this.page.mouse.up();
  }

  statusBar() {
    return this.page.locator('.part.statusbar').innerText();
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async screenshot(name, options = {}) {
    await this.page.screenshot({ path: join(SCRATCH, 'screenshots', `${name}.png`), ...options });
  }

  async close() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      // The server leads a process group of its own, with the extension host and the engine in it.
      process.kill(-this.server.pid, 'SIGKILL');
      await once(this.server, 'exit');
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

function outputUntilListening(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    const listen = (chunk) => {
      output += chunk;
      if (LISTENING.test(output)) resolve(output);
    };
    server.stdout.on('data', listen);
    server.stderr.on('data', listen);
    server.on('error', reject).on('exit', () => reject(new Error(`code-server ended:\n${output}`)));
  });
}
