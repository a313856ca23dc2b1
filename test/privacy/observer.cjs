// Preloaded into a process. It names each attempt to reach the network, start a program or write a file, on stderr.
const fs = require('node:fs');

const { writeSync } = fs;
const { O_WRONLY, O_RDWR } = fs.constants;

function observe(holder, names, kind, applies = (..._args) => true) {
  for (const name of names.filter((own) => own in holder)) {
    const original = holder[name];
    holder[name] = function (...args) {
      if (applies(...args)) writeSync(2, `observed ${kind}: ${name}\n`);
      return original.apply(this, args);
    };
  }
}

const withSync = (...names) => names.flatMap((name) => [name, `${name}Sync`]);
const isForWriting = (_path, flags) =>
  typeof flags === 'string' ? /[wa+]/.test(flags) : (flags & (O_WRONLY | O_RDWR)) !== 0;

observe(require('node:net').Socket.prototype, ['connect'], 'network');
observe(require('node:net').Server.prototype, ['listen'], 'network');
observe(require('node:dgram'), ['createSocket'], 'network');
for (const dns of [require('node:dns'), require('node:dns/promises')])
  observe(dns, ['lookup', 'resolve', 'resolve4', 'resolve6'], 'network');
observe(globalThis, ['fetch'], 'network');
observe(require('node:child_process'), withSync('spawn', 'exec', 'execFile', 'fork'), 'program');
for (const files of [fs, fs.promises]) {
  observe(
    files,
    withSync('writeFile', 'appendFile', 'copyFile', 'cp', 'mkdir', 'mkdtemp', 'rename'),
    'write',
  );
  observe(files, withSync('open'), 'write', isForWriting);
}
require('node:module').syncBuiltinESMExports();
