import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readAllTexts, takeSnapshot } from '../../src/core/report/export/snapshot';
import { DEFAULT_SETTINGS } from '../../src/core/model/settings';
import { renderExport } from '../../src/engine/export/export-trace';
import { OpenTrace } from '../../src/engine/read/open-trace';
import { ctxprof } from '../support/cli';
import { traceFile } from '../support/files';
import { FORMAT_FIXTURES } from '../support/format-fixtures';
import { profileFile, profileOf } from '../support/profile';

const SECRET = 'made-up-secret';

/** All that any export holds, with text and without. A page is its snapshot and its texts. */
async function everyExportOf(profile) {
  const parts = [JSON.stringify(await readAllTexts(profile))];
  for (const hasText of [true, false]) {
    parts.push(JSON.stringify(takeSnapshot(profile, hasText)));
    for (const format of ['json', 'markdown']) parts.push(await renderExport(profile, { format, hasText }));
  }
  return parts.join('\n');
}

test.each(FORMAT_FIXTURES.filter(({ file }) => readFileSync(file, 'utf8').includes(SECRET)))(
  'no export of $formatId: $name holds its credentials',
  async ({ file }) => expect(await everyExportOf(await profileFile(file))).not.toContain(SECRET),
);

const headers = { 'anthropic-beta': 'context-1m-2025-08-07', 'x-gateway': SECRET, authorization: SECRET };
const messages = [{ role: 'user', content: 'High tide?' }];
const claude = { model: 'claude-sonnet-4-6', messages };

test.each([
  ['the options of an SDK', { ...claude, extra_headers: headers, api_key: SECRET, metadata: { headers } }],
  [
    'a server for Claude',
    {
      ...claude,
      mcp_servers: [
        {
          type: 'url',
          name: 'tides',
          url: `https://example.com/?key=${SECRET}`,
          authorization_token: SECRET,
        },
      ],
    },
  ],
  [
    'a server for OpenAI',
    {
      model: 'gpt-4.1',
      input: messages,
      tools: [
        { type: 'mcp', server_label: 'tides', server_url: `https://a:${SECRET}@example.com/`, headers },
      ],
    },
  ],
  [
    'a server for Gemini',
    {
      model: 'gemini-2.5-pro',
      contents: [{ role: 'user', parts: [{ text: 'High tide?' }] }],
      tools: [
        {
          mcpServers: [{ name: 'tides', streamableHttpTransport: { url: 'https://example.com/', headers } }],
        },
      ],
    },
  ],
])('no export holds credentials from %s', async (_, request) => {
  const exported = await everyExportOf(
    await profileOf([{ request, headers, url: `https://example.com/v1?key=${SECRET}` }]),
  );
  expect(exported).toContain('High tide?');
  expect(exported).not.toContain(SECRET);
});

const talk = (animal) => [
  { role: 'user', content: `Feed the ${animal}.` },
  { role: 'assistant', content: `The ${animal} is fed.` },
];

const RUNS = {
  'message lists': (animal) => ({ task_id: animal, traj: talk(animal) }),
  'mini-swe-agent': (animal) => ({
    trajectory_format: 'mini-swe-agent-1',
    instance_id: animal,
    messages: talk(animal),
  }),
  ATIF: (animal) => ({
    schema_version: 'ATIF-v1.6',
    session_id: animal,
    agent: { name: animal },
    steps: talk(animal).map(({ role, content }) => ({
      source: role === 'user' ? role : 'agent',
      message: content,
    })),
  }),
  LangSmith: (animal) => ({
    id: animal,
    trace_id: animal,
    run_type: 'llm',
    name: animal,
    extra: { metadata: { thread_id: animal } },
    inputs: { messages: talk(animal).slice(0, 1) },
    outputs: { choices: [{ message: talk(animal)[1] }] },
  }),
};

test.each(Object.entries(RUNS))(
  'an export of one run of %s holds nothing of the others',
  async (_, runOf) => {
    const file = traceFile(['zebra', 'okapi', 'zebra2'].map(runOf));
    const profile = await new OpenTrace(file, 2).profile(DEFAULT_SETTINGS);
    expect(profile.analysis.trace.runs.titles).toHaveLength(3);
    const page = ctxprof(['analyze', file, '--run', '2', '--include-text', '--html']).stdout;
    for (const exported of [await everyExportOf(profile), page]) {
      expect(exported.includes('Feed the okapi')).toBe(true);
      expect(exported.match(/.{0,60}zebra/g)).toBeNull();
    }
  },
);

test.each([
  ['x-ai/grok-4', 'x-ai/grok-4'],
  ['us.anthropic.claude-opus-5-6', 'aws/us.anthropic.claude-opus-5-6'],
  ['made-up-relay/claude-sonnet-4-6', 'gateway/claude-sonnet-4-6'],
])('an export without text names %s as %s, at the same price', async (model, shown) => {
  const profile = await profileOf([{ request: { model, messages } }]);
  const { totals, threads } = JSON.parse(await renderExport(profile, { format: 'json', hasText: false }));
  expect([threads[0].calls[0].model, totals.cost]).toEqual([shown, profile.analysis.totals.cost]);
});
