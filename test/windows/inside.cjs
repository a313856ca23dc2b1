// Runs in Windows Node. It starts the built command, or asks one of the editor's processes, and writes down the answer.
// Usage: node inside.cjs <job.json> <answer.json>
const { fork, spawnSync } = require('node:child_process');
const { readFileSync, writeFileSync } = require('node:fs');

const [jobFile, answerFile] = process.argv.slice(2);
const { program, args, cwd, input, method, params } = JSON.parse(readFileSync(jobFile, 'utf8'));
const script = `${__dirname}/dist/${program}.js`;
const execArgv = ['--require', `${__dirname}/like-windows.cjs`];
const answer = (value) => writeFileSync(answerFile, JSON.stringify(value));

if (method) {
  const child = fork(script, { execArgv, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  child.send({ jsonrpc: '2.0', id: 1, method, params });
  child.on('message', (message) => {
    if (message.id !== 1) return;
    answer(message);
    child.disconnect();
  });
} else {
  const { status, stdout, stderr } = spawnSync(process.execPath, [...execArgv, script, ...args], {
    env: { ...process.env, START_FOLDER: cwd },
    input,
    encoding: 'utf8',
  });
  answer({ status, stdout, stderr });
}
