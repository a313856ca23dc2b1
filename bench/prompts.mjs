// Times the checks of prompt files on made-up input, through the built programs. Run it after a build with
// `node bench/prompts.mjs [workspace...]`; each workspace that you name is linted too.
import { fork, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from 'vscode-jsonrpc/node';

const FILE_CHARS = 100_000;
const EDITS = 30;
const scratch = mkdtempSync(join(tmpdir(), 'ctxprof-bench-'));
const env = { PATH: process.env.PATH, HOME: join(scratch, 'home') };
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function write(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

function repeated(part) {
  let text = '';
  for (let n = 0; text.length < FILE_CHARS; n++) text += part(n);
  return text;
}

const section = (n) =>
  `## Depot ${n}\n\nThe **crates** of aisle ${n} are weighed by \`scale_${n}\` and filed under [stock](stock.md).\n\n` +
  `- Always run the tally of shelf ${n}.\n- NEVER stack crate ${n} on glass.\n\n\`\`\`sh\n./tally ${n}\n\`\`\`\n\n`;
const tool = (n) => ({
  name: `weigh_${n}`,
  description: `Weighs one crate of aisle ${n}, and files the result under its shelf.`,
  inputSchema: { type: 'object', properties: { crate: { type: 'string', description: 'Its label.' } } },
});
const FILES = {
  'AGENTS.md': repeated(section),
  'prompts/depot.jinja': repeated((n) => `${section(n)}{% if a %}{{ shelf_${n} }}{% endif %}\n`),
  'prompt.ts': repeated(
    (n) =>
      `export function prompt${n}(shelf: Shelf): string {\n  const size = shelf.crates.length + ${n};\n  return \`\${size} ${section(n).replaceAll('`', '')}\`;\n}\n`,
  ),
  'prompt.py': repeated(
    (n) =>
      `def prompt_${n}(shelf):\n    size = len(shelf.crates) + ${n}\n    return f"""{size} ${section(n)}"""\n\n`,
  ),
  'tools.json': `[${repeated((n) => `${JSON.stringify(tool(n), null, 2)},`).slice(0, -1)}]`,
};

/** From the request to its answer, as the extension host sees it. */
async function timeTyping(name, text) {
  const folder = mkdtempSync(join(scratch, 'typing-'));
  const file = join(folder, name);
  write(file, text);
  write(join(folder, 'CLAUDE.md'), name === 'AGENTS.md' ? '@AGENTS.md' : '');
  const child = fork('dist/prompts.mjs', { env });
  const connection = createMessageConnection(new IPCMessageReader(child), new IPCMessageWriter(child));
  connection.listen();
  const timesMs = [];
  for (let edit = 0; edit <= EDITS; edit++) {
    const open = [{ file, text: text.replace('aisle 90', `aisle 90${'x'.repeat(edit)}`) }];
    const startMs = performance.now();
    const { views } = await connection.sendRequest('checkPrompts', {
      folder,
      open,
      isWorkspace: true,
      choices: { startUp: {} },
    });
    timesMs.push(performance.now() - startMs);
    if (views.length === 0) throw new Error(`${name} was not checked.`);
  }
  child.disconnect();
  return median(timesMs.slice(1));
}

function timeNode(args, cwd) {
  const run = () => {
    const startMs = performance.now();
    if (spawnSync(process.execPath, args, { cwd, env, stdio: 'ignore' }).status > 1)
      throw new Error(`It failed in ${cwd}.`);
    return performance.now() - startMs;
  };
  return median([run(), run(), run()]);
}

/** Ten files to a folder, and an instruction file for every thousand. */
function madeUpWorkspace(fileCount) {
  const root = join(scratch, `${fileCount} files`);
  write(join(root, '.gitignore'), 'out/\n*.log\n');
  write(join(root, 'CLAUDE.md'), '@AGENTS.md');
  write(join(root, 'AGENTS.md'), FILES['AGENTS.md'].slice(0, 20_000));
  for (let n = 0; n < fileCount; n++) {
    const part = join(root, `part${Math.floor(n / 1000)}`);
    write(
      n % 1000 ? join(part, `unit${Math.floor(n / 10)}`, `${n}.ts`) : join(part, 'AGENTS.md'),
      n % 1000 ? '' : section(n),
    );
  }
  return root;
}

try {
  const bareMs = timeNode(['-e', '0']);
  const report = (label, ms) =>
    console.log(
      `${label.padEnd(56)}${ms.toFixed(0).padStart(6)} ms ${(ms / bareMs).toFixed(1).padStart(6)} × node -e 0`,
    );
  for (const [name, text] of Object.entries(FILES))
    report(`An edit of a 100 KB ${name}`, await timeTyping(name, text));
  for (const folder of [...[10_000, 100_000].map(madeUpWorkspace), ...process.argv.slice(2)])
    report(`ctxprof lint in ${basename(folder)}`, timeNode([resolve('dist/cli.mjs'), 'lint'], folder));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
