// The least that a Node program can do with a trace: parse it, and keep nothing. The arguments are its files.
import { createReadStream, readFileSync } from 'node:fs';

const NEWLINE = 10;

async function parseLines(file) {
  let pending = [];
  for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
      const line = pending.length
        ? Buffer.concat([...pending, chunk.subarray(0, end)]).toString()
        : chunk.toString('utf8', start, end);
      pending = [];
      if (line.trim()) JSON.parse(line);
    }
    pending.push(chunk.subarray(start));
  }
}

for (const file of process.argv.slice(2)) {
  if (file.endsWith('.jsonl')) await parseLines(file);
  else JSON.parse(readFileSync(file, 'utf8'));
}
