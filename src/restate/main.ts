import { readFileSync } from 'node:fs';
import { normalize } from 'pathe';
import { restatementOf } from '../core/analysis/instructions/restatement';
import { asObject, asString, type JsonObject } from '../core/basics/json';
import { TYPED_MESSAGES } from '../core/formats/agents/typed-messages';
import { isWithin } from '../core/prompts/disk';
import { attempt } from '../engine/attempt';

// The hook that `ctxprof apply --restate` installs: restate.cjs <agent> [project folder]. The agent starts it after a
// compaction, names its transcript on standard input, and gives the model what it prints. It is bundled by itself.

const NEWLINE = 0x0a;

/** A line that does not parse, as the last may not, is an empty record. */
function* recordsIn(file: string): Generator<JsonObject> {
  const bytes = readFileSync(file);
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    yield asObject(attempt(() => JSON.parse(bytes.toString('utf8', start, end).trim())));
  }
}

function answer([agent = '', project]: string[]): string {
  const event = asObject(JSON.parse(readFileSync(0, 'utf8')));
  if (project && !isWithin(project, normalize(process.cwd()))) return '';
  const typed = TYPED_MESSAGES[agent]?.(recordsIn(asString(event.transcript_path)));
  return typed ? restatementOf(typed.messages, typed.kept) : '';
}

// On any failure it prints nothing, and the agent goes on as it would without it.
process.stdout.write(attempt(() => answer(process.argv.slice(2))) ?? '');
