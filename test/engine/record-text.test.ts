import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { recordText } from '../../src/engine/read/record-text';
import { ctxprof } from '../support/cli';
import { traceFile } from '../support/files';
import { FORMAT_FIXTURES } from '../support/format-fixtures';
import { profileFile, profileOf } from '../support/profile';
import { withoutCredentials } from '../../src/core/messages/credentials';

const SECRET = 'made-up-secret';
const withSecrets = FORMAT_FIXTURES.filter(({ file }) => readFileSync(file, 'utf8').includes(SECRET));

async function expectNoSecret(file) {
  const profile = await profileFile(file);
  const { trace } = profile.analysis;
  const records = await Promise.all(trace.blocks.map(({ source }) => recordText(trace, source)));
  const texts = [...(await profile.textsOf(trace.blocks)).values()];
  expect(records.length).toBeGreaterThan(0);
  expect(
    inspect([trace, profile.findings, records, texts], {
      depth: null,
      maxArrayLength: null,
      maxStringLength: null,
    }),
  ).not.toContain(SECRET);
}

test.each(withSecrets)('no credential of $formatId: $name is kept or shown', ({ file }) =>
  expectNoSecret(file),
);

test('nor the keys of a remote MCP server in a request', async () => {
  const server = {
    type: 'mcp',
    server_label: 'tides',
    server_url: `https://mcp.example.com/?pass=${SECRET}`,
    authorization: SECRET,
    headers: { 'X-Pass': SECRET },
  };
  const file = traceFile([
    { request: { model: 'gpt-5', input: 'High tide?', tools: [server], api_key: SECRET } },
  ]);
  await expectNoSecret(file);
  const { stdout } = ctxprof(['window', file, '--text']);
  expect(stdout).toContain('mcp.example.com');
  expect(stdout).not.toContain(SECRET);
});

test.each([
  [`https://mail.example/s/${SECRET}/mcp`, 'https://mail.example/[hidden]/[hidden]/mcp'],
  [`https://${SECRET}.mcp.mail.example/sse#${SECRET}`, 'https://[hidden].mcp.mail.example/sse#[hidden]'],
  [`http://me:${SECRET}@127.0.0.1:80/v1/messages;${SECRET}`, 'http://[hidden]@127.0.0.1:80/v1/[hidden]'],
  ['/depot/src/shelf.ts', '/depot/src/shelf.ts'],
])('the address %s is shown as %s', (url, shown) =>
  expect(withoutCredentials({ url })).toEqual({ url: shown }),
);

test('a record keeps its messages and its counts', async () => {
  const line = {
    request: { model: 'gpt-5', max_tokens: 9, input: 'High tide?' },
    response: { usage: { input_tokens: 8 } },
  };
  const { trace } = (await profileOf([line])).analysis;
  expect(JSON.parse(await recordText(trace, trace.blocks[0].source))).toEqual(line);
});

test('a document on one line shows each of its parts', async () => {
  const messages = [
    { role: 'user', content: 'High tide?' },
    { role: 'assistant', content: 'At noon.' },
  ];
  const { trace } = (await profileOf(JSON.stringify(messages))).analysis;
  expect(JSON.parse(await recordText(trace, trace.blocks[0].source))).toEqual(messages);
});
