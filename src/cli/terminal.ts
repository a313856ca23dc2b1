import { stripVTControlCharacters } from 'node:util';
import { realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { formatUsd, preview } from '../core/wording/quantities';
import type { Severity } from '../core/model/finding';
import type { Layer } from '../core/model/layers';
import { escapeControls, plainText } from '../core/basics/plain-text';
import { colors } from './colors';
import { jsonPieces } from './json-pieces';
import type { Gap } from '../core/model/quantity';
import { gapWords } from '../core/wording/gaps';
import type { Analysis } from '../core/analysis/facts';
import { print, printInTurn } from './output';

const WRITE_CHARS = 2 ** 16;
const NARROWEST_COLUMNS = 60;
const WIDEST_COLUMNS = 100;

/** A letter goes with each colour, so that the pictures also read without colour. */
export const LAYER_MARKS: Record<Layer, { letter: string; paint: (text: string) => string }> = {
  unrecorded: { letter: '?', paint: colors.gray },
  tools: { letter: 'T', paint: colors.magenta },
  system: { letter: 'S', paint: colors.blue },
  memory: { letter: 'M', paint: colors.cyan },
  summary: { letter: 'C', paint: colors.white },
  user: { letter: 'U', paint: colors.yellowBright },
  assistant: { letter: 'A', paint: colors.green },
  thinking: { letter: 't', paint: colors.magentaBright },
  retrieved: { letter: 'R', paint: colors.blueBright },
  toolResults: { letter: 'r', paint: colors.red },
};

/** For text that is wrapped, and for pictures. */
export function columns(): number {
  return Math.min(screenColumns(), WIDEST_COLUMNS);
}

/** A file or a pipe has no edge, unless COLUMNS gives it one. */
export function screenColumns(): number {
  return Math.max(NARROWEST_COLUMNS, process.stdout.columns || Number(process.env.COLUMNS) || Infinity);
}

/** Text for the rest of a line, cut at the screen's edge. */
export function fit(text: string, usedColumns: number): string {
  return preview(plainText(text), screenColumns() - usedColumns);
}

let workingFolders: string[] | undefined;

/** A path as a user would type it here, and the same on every system. */
export function showPath(file: string): string {
  // Prompt files have their real paths, and on Windows the working folder may be a junction or a short name.
  const [path = file] = (workingFolders ??= [process.cwd(), realpathSync.native('.')])
    .map((folder) => relative(folder, file))
    .sort((a, b) => a.length - b.length);
  return path.replaceAll(sep, '/');
}

export function wrap(text: string, indent = ''): string[] {
  const lines: string[] = [];
  for (const word of plainText(text).split(/\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= columns())
      lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(indent + word);
  }
  return lines;
}

/** Wraps a text beside a label, whose `labelColumns` leave out its colour codes. */
export function wrapBeside(label: string, labelColumns: number, text: string): string[] {
  const lines = wrap(text, ' '.repeat(labelColumns));
  return lines.map((line, index) => (index === 0 ? label + line.slice(labelColumns) : line));
}

/** Puts a short ending on the last line, or on a line of its own where the screen is too narrow. */
export function withEnding(lines: string[], ending: string): string[] {
  const joined = `${lines.at(-1)}  ${ending}`;
  if (stripVTControlCharacters(ending) === '') return lines;
  const fits = stripVTControlCharacters(joined).length <= screenColumns();
  return fits ? lines.with(-1, joined) : [...lines, `    ${ending}`];
}

export function boldLines(text: string): string[] {
  return wrap(text).map(colors.bold);
}

/** For keys, caveats and other small print. Each of several notes starts a line. */
export function dimLines(notes: string | string[], indent = ''): string[] {
  return [notes].flat().flatMap((note) => wrap(note, indent).map(colors.dim));
}

export function heading(text: string): string[] {
  return ['', ...boldLines(text)];
}

export function estimatedUsd(usd: number | null | undefined): string {
  return usd === undefined ? '' : formatUsd(usd, 'estimated');
}

export function printLines(lines: string[]): void {
  print(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown): Promise<void> {
  return printInTurn(jsonWrites(value));
}

function* jsonWrites(value: unknown): Generator<string> {
  const shown = (json: string): string => (process.stdout.isTTY ? escapeControls(json) : json);
  let waiting = '';
  for (const piece of jsonPieces(value)) {
    waiting += piece;
    if (waiting.length < WRITE_CHARS) continue;
    yield shown(waiting);
    waiting = '';
  }
  yield shown(`${waiting}\n`);
}

export function warn(message: string | undefined): void {
  if (message) process.stderr.write(`ctxprof: ${plainText(message)}\n`);
}

/** Says what a trace's figures leave out. On standard error, so that it also shows beside JSON. */
export function warnOfGaps({ trace, totals }: Analysis, kind?: Gap['kind']): void {
  if (trace.runs?.shown === 1)
    warn(`${showPath(trace.file)}: This is run 1 of ${trace.runs.titles.length}. --run chooses another.`);
  for (const gap of totals.gaps)
    if (!kind || gap.kind === kind) warn(`${showPath(trace.file)}: ${gapWords(gap)}`);
  for (const { file, message, isUnfinished } of trace.problems)
    if (isUnfinished) warn(`${showPath(file)}: ${message}`);
}

export function withShownPath<Item extends { file: string }>(item: Item): Item {
  return { ...item, file: showPath(item.file) };
}

export const PAINTS: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  info: colors.blue,
};
