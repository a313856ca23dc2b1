// `npm run bench`: times the built programs, and prints Markdown. docs/performance.md gives the method.
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { Argument, program } from 'commander';
import { Scratch } from './support/scratch.mjs';

const USUAL_PARTS = ['analyze', 'append', 'shapes', 'queries', 'editor', 'prompts', 'runs', 'profile'];

program
  .name('npm run bench --')
  .addArgument(
    new Argument('[part...]', 'all but gigabyte, if none is named').choices([...USUAL_PARTS, 'gigabyte']),
  )
  .option('--trace <file>', 'a Claude Code transcript of your own, in place of the made-up one of 100 MB')
  .option('--inputs <folder>', 'keep the made-up inputs here, and use those that are there already')
  .parse();

const scratch = new Scratch(program.opts());
const machine = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(
  `${machine}, ${process.platform}, Node ${process.versions.node}, load ${loadavg()[0].toFixed(1)}.\n`,
);
try {
  for (const name of program.args.length > 0 ? program.args : USUAL_PARTS) {
    const { title, run } = await import(`./parts/${name}.mjs`);
    console.log(`## ${title}\n`);
    await run(scratch);
  }
} finally {
  scratch.remove();
}
