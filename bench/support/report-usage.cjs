// Loaded ahead of a timed program, to note what it used. Node has no other way to ask that of a child.
// A command that starts itself again for a large input adds a second line.
process.on('exit', () =>
  require('node:fs').appendFileSync(process.env.USAGE_FILE, `${JSON.stringify(process.resourceUsage())}\n`),
);
