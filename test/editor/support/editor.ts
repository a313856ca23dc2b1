import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { jsonLines } from '../../support/json-lines';
import { codeServer, EXTENSIONS, findProgram, SCRATCH } from './install';
import { commandLineOf, descendantsOf, watches } from './processes';
import { goToLine, openQuickInput, pick, typePath } from './quick-input';
import { resizing, settled } from './views';
import { until } from './until';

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
  // A webview takes the focus when it has loaded, which would close the command palette.
  'workbench.quickOpen.closeOnFocusLost': false,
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
    this.formerProcesses = [];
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

  /** A file that is written before the editor watches the workspace is never reported. */
  async ready() {
    await this.page.locator('.activitybar a[aria-label^="Context Profiler"]').waitFor({ state: 'attached' });
    await this.watching('.');
  }

  /** Each window has a process that watches its workspace. The server itself watches the folders above. */
  watching(path) {
    const isWatcher = (id) =>
      path.startsWith('..') ||
      (!this.formerProcesses.includes(id) && commandLineOf(id).includes('--type=fileWatcher'));
    const isWatched = () =>
      watches(descendantsOf(this.server.pid).filter(isWatcher), join(this.workspace, path));
    return until(`a watch on ${path}`, isWatched);
  }

  async reload() {
    await this.settled();
    this.formerProcesses = descendantsOf(this.server.pid);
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

  pick(typed, rowText = typed) {
    return pick(this.page, typed, rowText);
  }

  /** Answers the editor's own dialog for opening or saving. A folder's path ends with a slash. */
  typePath(path) {
    return typePath(this.page, join(this.workspace, path));
  }

  /** Takes a built-in theme's name, and waits until the webviews have it. */
  async useTheme(name) {
    await this.command('Preferences: Color Theme');
    await this.pick(name);
    for (const view of await this.views())
      await view.locator(`body[data-vscode-theme-name="${name}"]`).waitFor();
    await this.settled();
  }

  async goToLine(line, column = 1) {
    await goToLine(this.page, line, column);
    await this.focusedCode();
  }

  /** Starts a command, and does not wait for its end. */
  async command(title) {
    await openQuickInput(this.page);
    await this.pick(`>${title}`, title);
  }

  /** Waits for the file's text, since a tab turns active before its editor is there. */
  async open(path) {
    const name = basename(path);
    await openQuickInput(this.page);
    await this.pick(join(this.workspace, path), name);
    await this.page.locator('.tab.active', { hasText: name }).first().waitFor();
    const shown = `.monaco-editor[data-uri$="/${path}"], .monaco-editor-pane-placeholder`;
    await this.page.locator('.editor-group-container.active').locator(shown).waitFor();
  }

  /** For keys that are meant for the active file. */
  focusedCode() {
    return this.page.locator('.editor-group-container.active .monaco-editor.focused').waitFor();
  }

  async closeAll() {
    await this.command('View: Close All Editors');
    await this.page.locator('.tab').first().waitFor({ state: 'detached' });
  }

  /** Opens a trace as text, and gives the panel once it shows that trace. */
  async show(path) {
    await this.open(path);
    const panel = await this.panel();
    await panel.locator(`h1[title$="${path}"]`).waitFor();
    return settled(panel);
  }

  /** Leaves only this trace open, and gives its inspector. */
  async inspect(path) {
    await this.closeAll();
    await this.show(path);
    await this.command('Context Profiler: Inspect Trace');
    return settled(await this.inspector());
  }

  async inspectFromExplorer(name) {
    await this.page.locator('.explorer-item', { hasText: name }).click({ button: 'right' });
    // A new menu ignores clicks for a moment, and keys it does not.
    await this.page.getByRole('menuitem', { name: 'Inspect Trace' }).hover();
    await this.page.keyboard.press('Enter');
    // The panel opens by itself on the first trace.
    await settled(await this.panel());
    return settled(await this.inspector());
  }

  /** A click on its icon would hide a panel that has just opened by itself. */
  async showPanel() {
    await this.command('Context Profiler: Focus on Window View');
    const panel = await this.panel();
    // It takes the focus late, from whatever has it by then.
    await until('the focus', () => this.page.evaluate(() => document.activeElement.matches('iframe')));
    return settled(panel);
  }

  async pinPanel() {
    await this.command('Context Profiler: Pin the Panel');
    await this.page
      .locator('.sidebar [aria-label^="Unpin the Panel"]')
      .first()
      .waitFor({ state: 'attached' });
  }

  panel() {
    return this.webview('panel');
  }

  inspector() {
    return this.webview('inspector');
  }

  /** The frame of the visible webview that runs the named page. It is lost when its tab is hidden. */
  webview(name) {
    return until(`the ${name}`, async () => (await this.views(name))[0]);
  }

  /** The frames of the extension's visible webviews, or of those that run the named page. */
  async views(name = '') {
    const isPage = (script) =>
      Boolean(document.querySelector(`script[src$="${script}.js"] ~ main`)) && innerWidth > 0;
    const frames = this.page.frames().filter((frame) => frame !== this.page.mainFrame());
    const verdicts = await Promise.all(
      frames.map((frame) => frame.evaluate(isPage, name).catch(() => false)),
    );
    return frames.filter((_, index) => verdicts[index]);
  }

  async settled() {
    for (const view of await this.views()) await settled(view);
  }

  /** Waits until `view` has been given its new size. */
  resize(viewport, view) {
    return resizing(view, () => this.page.setViewportSize(viewport));
  }

  async setSideBarWidth(pixels) {
    const { x, y, width, height } = await this.page.locator('.part.sidebar').boundingBox();
    await this.page.mouse.move(x + width, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + pixels, y + height / 2, { steps: 4 });
    await this.page.mouse.up();
  }

  notice(text) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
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
