import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { RunFinder } from '../../../src/engine/runs/run-finder';
import { ctxprof } from '../../support/cli';
import { scratch } from '../../support/files';
import { MOCK_PORT } from './agents';
import { programOf } from './install';
import { startMockModel } from './mock-model';

const INSIDE = fileURLToPath(new URL('inside.mjs', import.meta.url));
const PATH = `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`;
/** With its own process namespace, whatever an agent starts ends with it. */
const ISOLATION = ['--net', '--pid', '--fork', '--mount-proc', '--kill-child'];
const AS_ROOT = process.getuid?.() === 0 ? [] : ['--map-root-user'];
const TIMEOUT_MS = 240_000;

/** A test's own version of a file, with what the agent needs in it. */
function joined(own, needed) {
  if (own === undefined || needed === undefined) return own ?? needed;
  return typeof own === 'string' ? own + needed : { ...needed, ...own };
}

/** A repository and a home in which a real agent runs. Both last as long as the test. */
export class Workplace {
  /** `start` is the folder of the repository in which the agent and `ctxprof` are started. */
  constructor(
    agent,
    files = {},
    { root = join(scratch(), 'shop'), home = scratch(), start = '.', env = {} } = {},
  ) {
    this.agent = agent;
    this.root = root;
    this.home = home;
    this.cwd = join(root, start);
    const variables = Object.entries(env).map(([name, value]) => [name, this.filled(value)]);
    this.env = { HOME: home, PATH, ...Object.fromEntries(variables) };
    mkdirSync(this.cwd, { recursive: true });
    execFileSync('git', ['init', '--quiet', root], { env: this.env });
    for (const path of Object.keys({ ...agent.files, ...files }))
      this.write(path, joined(files[path], agent.files?.[path]));
  }

  /** `$ROOT` and `$HOME` stand for the two folders, and `$SLUG` for the name that Claude Code gives the first. */
  filled(text) {
    return text
      .replaceAll('$ROOT', this.root)
      .replaceAll('$HOME', this.home)
      .replaceAll('$SLUG', this.root.replace(/[^a-z\d]/gi, '-'));
  }

  /** A path that starts with `~/` is in the home. What is not text is written as JSON. */
  write(path, content) {
    const file = this.filled(path.startsWith('~/') ? join(this.home, path.slice(2)) : join(this.root, path));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, this.filled(typeof content === 'string' ? content : JSON.stringify(content)));
    return file;
  }

  /**
   * Has one conversation, and gives the calls that the mock answered, as `{ id, kind, model, usage, request }`.
   * `replies` is a list of what the model does in turn, or a function: see `startMockModel`.
   */
  async converse({
    prompt = 'Mend the till.',
    model,
    args = [],
    replies = [],
    summary = 'The till is half mended.',
  } = {}) {
    const reply = Array.isArray(replies) ? ({ turn }) => replies[turn] ?? { text: 'Done.' } : replies;
    const socket = join(scratch(), 'model');
    const mock = await startMockModel(socket, this.agent, { reply, summary });
    try {
      await this.command([...this.agent.args({ prompt, model }), ...args], socket);
      return mock.calls;
    } finally {
      mock.close();
    }
  }

  /** Runs the agent's program with no network but loopback, and gives what it printed. */
  async command(args, socket = 'none') {
    const running = promisify(execFile)(
      'unshare',
      [...AS_ROOT, ...ISOLATION, process.execPath, INSIDE, MOCK_PORT, socket, programOf(this.agent), ...args],
      {
        cwd: this.cwd,
        env: { ...this.agent.env, ...this.env },
        timeout: TIMEOUT_MS,
        killSignal: 'SIGKILL',
        maxBuffer: 2 ** 28,
      },
    );
    // An agent waits for its standard input to end.
    running.child.stdin.end();
    return (await running).stdout;
  }

  /** The newest run as the product finds it. */
  async runFile() {
    const finder = new RunFinder({ home: this.home, env: this.env, platform: 'linux' });
    const { runs } = await finder.list({ folders: [this.root], runFolders: [], limit: 1 });
    return runs[0].file;
  }

  /** What the built command prints with `--json`, started where the agent is. */
  ctxprof(...args) {
    return this.ctxprofWithInput('', ...args);
  }

  ctxprofWithInput(input, ...args) {
    const { status, stdout, stderr } = ctxprof([...args, '--json'], { cwd: this.cwd, env: this.env, input });
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }
}
