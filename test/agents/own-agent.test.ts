import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { installed } from '../support/npm-cache';
import { MOCK_PORT } from './support/agents';
import { AI_SDK_VERSION, FAULTS, LIBRARIES, PROGRAMS } from './support/own-agents';
import { Workplace } from './support/workplace';

const MOCK = `http://127.0.0.1:${MOCK_PORT}`;
const [SETUP, ...RECIPES] = [...readFileSync('docs/own-agent.md', 'utf8').matchAll(/```ts\n(.*?)```/gs)].map(
  ([, code]) => code,
);

/** The libraries, and this package as npm would install it. */
function install(root) {
  const [libraries, own] = [dirname(installed('ai', AI_SDK_VERSION, LIBRARIES)), join(root, 'node_modules')];
  mkdirSync(join(own, 'context-profiler/dist'), { recursive: true });
  for (const name of readdirSync(libraries)) symlinkSync(join(libraries, name), join(own, name));
  for (const path of ['package.json', 'dist/fetch.js']) cpSync(path, join(own, 'context-profiler', path));
}

test.each(RECIPES.map((code) => [/^\/\/ ([\w ]+)/.exec(code)[1], code]))(
  "the manual's recipe for %s shows a timestamp, a changed order of tools and an oversized result",
  async (name, recipe) => {
    const agent = {
      program: process.execPath,
      args: () => ['agent.mjs'],
      env: {
        // The AI SDK's address of Anthropic ends in the version, and the other libraries add that themselves.
        ANTHROPIC_BASE_URL: name === 'The AI SDK' ? `${MOCK}/v1` : MOCK,
        OPENAI_BASE_URL: `${MOCK}/v1`,
        ANTHROPIC_API_KEY: 'made-up-key',
        OPENAI_API_KEY: 'made-up-key',
      },
      isTurn: () => true,
      asksForSummary: /no summary is asked for/,
    };
    const place = new Workplace(agent, { 'agent.mjs': SETUP + recipe + FAULTS + PROGRAMS[name] });
    install(place.root);
    const step = ({ turn }) =>
      turn < 2 ? { tool: { name: 'logs', input: {} } } : { text: 'It was retried.' };
    const sent = await place.converse({ replies: (state) => ({ ...step(state), writesCache: true }) });

    const { threads, findings, problems } = place.ctxprof('analyze', 'requests.jsonl');
    const [{ calls }] = threads;
    expect([threads.length, problems]).toEqual([1, []]);
    expect(calls.map(({ inputTokens }) => inputTokens)).toEqual(sent.map(({ usage }) => usage.inputTokens));
    expect(calls.map(({ cacheBreak }) => cacheBreak?.cause)).toEqual([
      undefined,
      'system-changed',
      'tools-changed',
    ]);
    expect(findings.map(({ message }) => message).join()).toContain('A timestamp changed');
    expect(findings.map(({ rule }) => rule)).toContain('oversized-result');
    expect(readFileSync(join(place.root, 'requests.jsonl'), 'utf8')).not.toContain('made-up-key');
  },
);
