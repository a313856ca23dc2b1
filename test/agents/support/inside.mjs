// Runs a command in a network namespace that has only loopback. One port there leads to the mock's socket file.
// Usage: node inside.mjs <port> <socket file> <command...>
import { execFileSync, spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [port, socket, command, ...args] = process.argv.slice(2);

execFileSync('ip', ['link', 'set', 'lo', 'up']);
// An agent may drop a connection at any time, which is no failure of the test.
createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(
  Number(port),
  '127.0.0.1',
  () => spawn(command, args, { stdio: 'inherit' }).on('exit', (status) => process.exit(status ?? 1)),
);
