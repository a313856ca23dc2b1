import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { CountResult } from '../../core/views/counting';
import { formatWholeTokens } from '../../core/wording/quantities';
import { InputError } from '../../core/basics/input-error';
import { plainText } from '../../core/basics/plain-text';
import { tokensIn } from '../../core/basics/sums';
import { traitsOf } from '../../core/providers/models';
import { isEncodingKnown } from '../../core/tokens/exact';
import { countOffline, countWithAnthropic } from '../../engine/anthropic/count-text';
import { explainFileError } from '../../engine/file-errors';
import { loadSettings } from '../../engine/settings/settings-file';
import { EXACT_HELP, withAnthropic } from '../exact';
import { printJson, printLines, showPath, warn } from '../terminal';
import { readStandardInput, STANDARD_INPUT } from '../../engine/read/standard-input';

interface Options {
  model?: string;
  exact?: boolean;
  json?: boolean;
}

interface FileCount extends Pick<CountResult, 'tokens' | 'basis'> {
  file: string;
}

const MOST_MEGABYTES = 256;

export function addCountCommand(program: Command): void {
  program
    .command('count')
    .description('count the tokens of text files, or of standard input')
    .argument('[file...]', 'text files; none, or -, for standard input')
    .option('--model <id>', 'whose tokens to count (default: the promptModel setting)')
    .option('--exact', EXACT_HELP)
    .option('--json', 'print JSON')
    .action(runCount);
}

async function runCount(paths: string[], options: Options): Promise<void> {
  const model = options.model ?? loadSettings(process.cwd()).promptModel;
  if (traitsOf(model).provider === null)
    warn(`The tokenizer of "${model}" is unknown, so OpenAI's stands in for it.`);
  const files: FileCount[] = [];
  let asksAnthropic = options.exact === true && !isEncodingKnown(model);
  for (const path of paths.length > 0 ? paths : [STANDARD_INPUT]) {
    const file = path === STANDARD_INPUT ? path : showPath(resolve(path));
    const text = await readText(path, path === STANDARD_INPUT ? 'standard input' : file);
    const answer: CountResult | undefined = asksAnthropic
      ? await withAnthropic((access, signal) => countWithAnthropic(text, model, access, signal))
      : undefined;
    if (answer?.problem) warn(`${file}: ${answer.problem}`);
    // What stopped one count would mostly stop the next.
    asksAnthropic = answer?.basis === 'counted';
    const { tokens, basis } = answer ?? (await countOffline(text, model));
    files.push({ file, tokens, basis });
  }
  if (options.json) await printJson({ schemaVersion: 1, model, files });
  else printLines(countLines(files, model));
}

async function readText(path: string, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === STANDARD_INPUT
      ? [await readStandardInput()]
      : createReadStream(path)) {
      chunks.push(chunk as Buffer);
      bytes += (chunk as Buffer).length;
      if (bytes > MOST_MEGABYTES * 1e6)
        throw new InputError(`${name}: it is larger than ${MOST_MEGABYTES} MB.`);
    }
  } catch (error) {
    throw explainFileError(error, name);
  }
  const whole = Buffer.concat(chunks);
  if (!isUtf8(whole))
    throw new InputError(`${name}: this is not UTF-8 text. If it is UTF-16, save it as UTF-8.`);
  return new TextDecoder().decode(whole);
}

function countLines(files: FileCount[], model: string): string[] {
  const total: FileCount = {
    file: 'total',
    tokens: tokensIn(files),
    basis: files.every(({ basis }) => basis === 'counted') ? 'counted' : 'estimated',
  };
  const rows = files.length > 1 ? [...files, total] : files;
  const width = formatWholeTokens(total.tokens, 'estimated').length;
  return [
    ...rows.map(
      ({ file, tokens, basis }) => `${formatWholeTokens(tokens, basis).padStart(width)}  ${plainText(file)}`,
    ),
    `Tokens for ${plainText(model)}, ${total.basis === 'counted' ? 'counted' : 'estimated where marked ≈'}.`,
  ];
}
