// Counters that the project does not depend on. They are installed in the scratch folder on first use.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { Vocabulary } from '../../src/core/model/tokens';

export const VOCABULARIES: Vocabulary[] = ['claudeOld', 'claudeNew', 'o200k'];

export type Reference = (text: string, vocabulary: Vocabulary) => number;

/** Installs an npm package under `scratch`, and returns a `require` that finds it. */
function install(scratch: string, name: string, version: string): NodeJS.Require {
  const folder = resolve(scratch, 'tools');
  if (!existsSync(join(folder, 'node_modules', name))) {
    mkdirSync(folder, { recursive: true });
    const options = ['--prefix', folder, '--ignore-scripts', '--save-exact'];
    execFileSync('npm', ['install', ...options, `${name}@${version}`], { stdio: 'inherit' });
  }
  return createRequire(join(folder, 'package.json'));
}

/** Oh My Pi's port of ctok, which reconstructs both Claude vocabularies. It runs on Linux x64 only. */
export function loadReference(scratch: string): Reference {
  const name = '@oh-my-pi/pi-natives-linux-x64';
  const addon = install(scratch, name, '18.2.11')(`${name}/pi_natives.linux-x64-baseline.node`) as {
    countTokens: (text: string, encoding: string) => number;
  };
  const encodings = { claudeOld: 'ClaudeV3', claudeNew: 'ClaudeV5', o200k: 'O200kBase' };
  return (text, vocabulary) => addon.countTokens(text, encodings[vocabulary]);
}

export type TextCounter = (text: string) => number;

/** What a user might count Claude's tokens with today. */
export function loadPeers(scratch: string): Record<string, TextCounter> {
  const official = install(scratch, '@anthropic-ai/tokenizer', '0.0.4')('@anthropic-ai/tokenizer') as {
    getTokenizer(): { encode(text: string, special: 'all'): Uint32Array };
  };
  const load = install(scratch, 'ai-tokenizer', '1.0.6');
  const { Tokenizer, models } = load('ai-tokenizer') as {
    Tokenizer: new (encoding: unknown) => { encode(text: string, allowed: 'all'): number[] };
    models: Record<string, { tokens: { contentMultiplier: number } }>;
  };
  const [first, second] = [official.getTokenizer(), new Tokenizer(load('ai-tokenizer/encoding/claude'))];
  // Its own request counter scales text by this factor.
  const factor = models['anthropic/claude-sonnet-4.5']!.tokens.contentMultiplier;
  return {
    'characters / 4': (text) => text.length / 4,
    'gpt-tokenizer': (text) => countTokens(text, { disallowedSpecial: new Set() }),
    '@anthropic-ai/tokenizer': (text) => first.encode(text.normalize('NFKC'), 'all').length,
    'ai-tokenizer': (text) => second.encode(text, 'all').length * factor,
  };
}
