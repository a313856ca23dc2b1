import { Option } from 'commander';
import { resolve } from 'node:path';
import type { Analysis } from '../core/analysis/facts';
import type { CallRef } from '../core/model/finding';
import { InputError } from '../core/basics/input-error';
import { JSON_FILE, mayBePrompt } from '../core/views/prompt-files';
import { omissionWords } from '../core/wording/prompts';
import type { Profile } from '../core/report/profile';
import { OpenTrace } from '../engine/read/open-trace';
import { loadSettings } from '../engine/settings/settings-file';
import { invalid, parseCount } from './amounts';
import { checkMemory } from './memory';
import { warn } from './terminal';
import { STANDARD_INPUT } from '../engine/read/standard-input';

export function parseRun(text: string): number {
  return parseCount(text) || invalid('Runs count from 1.');
}

export function runOption(): Option {
  return new Option('--run <n>', 'which run, in a file of many (default: 1)').argParser(parseRun);
}

/** The full path of a trace that was named on the command line. */
export function tracePath(path: string): string {
  return path === STANDARD_INPUT ? path : resolve(path);
}

/** The trace that was named, or else this folder's newest run. */
export async function pathOrNewest(path: string | undefined): Promise<string> {
  return path ?? (await import('./newest-run')).newestRunFile();
}

/** `track` are further texts to follow as rules. */
export async function loadProfile(path: string, run?: number, track?: string[]): Promise<Profile> {
  const settings = loadSettings(process.cwd(), { instructions: { track } });
  return new OpenTrace(tracePath(path), run).profileOnce(settings, { onProgress: checkMemory });
}

/** A prompt file is a window of one call. For JSON that is neither, the reason why it is no trace stands. */
export async function loadPromptInstead(path: string, traceError: unknown): Promise<Profile> {
  if (!(traceError instanceof InputError) || !mayBePrompt(path)) throw traceError;
  const { profilePath } = await import('../engine/prompts');
  const profile = await profilePath(path, {}, { isTrusted: false }).catch((error: unknown) => {
    throw JSON_FILE.test(path) ? traceError : error;
  });
  omissionWords(profile.budget).forEach(warn);
  return profile;
}

/** By its id, or by its number in the main thread. With neither, that thread's last call. */
export function findCall({ threads, trace }: Analysis, wanted: string | undefined): CallRef {
  for (const { index, calls } of wanted === undefined ? [] : threads) {
    const facts = calls.find(({ call }) => call.id === wanted);
    if (facts) return { thread: index, call: facts.index };
  }
  const { index = 0, calls = [] } = threads.find((thread) => thread.calls.length > 0) ?? {};
  const call = wanted === undefined ? calls.length - 1 : Number(wanted) - 1;
  if (calls[call]) return { thread: index, call };
  throw new InputError(
    `${trace.file}: there is no call "${wanted}". Give a call's id, or a number from 1 to ${calls.length}.`,
  );
}

export const TRUST_OPTION = ['--trust', 'follow imports and links that lead out of the repository'] as const;
