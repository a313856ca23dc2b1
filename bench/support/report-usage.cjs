// Loaded ahead of a timed program, to tell its parent what it used. Node has no other way to ask that of a child.
process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));
