import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { factsAt } from '../core/report/queries/call-view';
import { ANTHROPIC_URL, type AnthropicAccess } from '../core/views/counting';
import { InputError } from '../core/basics/input-error';
import type { Profile } from '../core/report/profile';
import { countCall } from '../engine/anthropic/count-call';
import { OpenTrace } from '../engine/read/open-trace';
import { loadSettings } from '../engine/settings/settings-file';
import { findCall, tracePath } from './load';
import { checkMemory } from './memory';
import { warn } from './terminal';

export const EXACT_HELP = 'send the text to Anthropic to be counted, with the key in ANTHROPIC_API_KEY';

/** The trace, with one call's request counted by Anthropic where that can be done. */
export async function loadCountedProfile(
  path: string,
  wantedCall: string | undefined,
  run?: number,
): Promise<Profile> {
  const [trace, settings] = [new OpenTrace(tracePath(path), run), loadSettings(process.cwd())];
  const { analysis } = await trace.profile(settings, { onProgress: checkMemory });
  const at = findCall(analysis, wantedCall);
  const { basis } = factsAt(analysis, at).facts;
  if (basis === 'estimated') {
    const result = await withAnthropic((access, signal) => countCall(analysis, at, access, signal));
    warn(result?.problem);
    if (result?.sections) trace.forgetAnalysis();
  } else warn(`This call's size is already ${basis}, so nothing was sent.`);
  return trace.profile(settings);
}

/** Runs `count` with the user's leave, or says why not. Ctrl+C cancels the count, and not the command. */
export async function withAnthropic<Result>(
  count: (access: AnthropicAccess, signal: AbortSignal) => Promise<Result>,
): Promise<Result | undefined> {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: givenUrl, XDG_CACHE_HOME: cacheHome } = process.env;
  const baseUrl = givenUrl || ANTHROPIC_URL;
  const host = URL.parse(baseUrl)?.host;
  if (!host) throw new InputError('ANTHROPIC_BASE_URL is not a URL.');
  const folder = join(cacheHome || join(homedir(), '.cache'), 'ctxprof');
  if (!apiKey?.trim()) return keepEstimate('--exact needs a key in ANTHROPIC_API_KEY.');
  if (!(await hasLeave(host, folder))) return keepEstimate('Nothing was sent.');
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  process.once('SIGINT', cancel);
  try {
    return await count(
      { apiKey: apiKey.trim(), baseUrl, cacheFolder: join(folder, 'counts') },
      controller.signal,
    );
  } finally {
    process.off('SIGINT', cancel);
  }
}

function keepEstimate(reason: string): undefined {
  warn(`${reason} The estimate is kept.`);
}

/** A person is asked once for each host. A script cannot be asked, and there `--exact` is the answer. */
async function hasLeave(host: string, folder: string): Promise<boolean> {
  const marker = join(folder, `agreed-${encodeURIComponent(host)}`);
  if (!process.stdin.isTTY || !process.stderr.isTTY || existsSync(marker)) return true;
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal
    .question(`--exact sends the text to ${host}. Send it, now and in future? [y/N] `)
    .catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) return false;
  mkdirSync(folder, { recursive: true });
  writeFileSync(marker, '');
  return true;
}
