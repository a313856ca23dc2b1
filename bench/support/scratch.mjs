import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, parse, resolve } from 'node:path';
import { transcript } from '../inputs/traces.mjs';

/** Where a run's inputs lie. Each is made when a part first asks for it. */
export class Scratch {
  constructor({ trace, inputs }) {
    this.root = mkdtempSync(join(tmpdir(), 'ctxprof-bench-'));
    this.inputs = inputs ? resolve(inputs) : join(this.root, 'inputs');
    this.home = join(this.root, 'home');
    this.ownTrace = trace && resolve(trace);
    mkdirSync(this.home);
    mkdirSync(this.inputs, { recursive: true });
  }

  /** `write(path, size)` makes it, in a folder that gets its name only once it is whole. */
  input(write, size, extension = '.jsonl') {
    const folder = join(this.inputs, `${write.name}-${size}`);
    const name = basename(folder) + extension;
    if (!existsSync(folder)) {
      const draft = mkdtempSync(`${folder}-`);
      write(join(draft, name), size);
      renameSync(draft, folder);
    }
    return join(folder, name);
  }

  usualTrace() {
    return this.input(transcript, 3);
  }

  largeTrace() {
    return this.ownTrace ?? this.input(transcript, 100);
  }

  remove() {
    rmSync(this.root, { recursive: true, force: true });
  }
}

/** A trace, and those of its sub-agents. */
export function filesOf(trace) {
  const folder = join(dirname(trace), parse(trace).name, 'subagents');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.jsonl')) : [];
  return [trace, ...names.map((name) => join(folder, name))];
}

export const megabytesOf = (trace) =>
  filesOf(trace).reduce((sum, file) => sum + statSync(file).size / 1e6, 0);
