import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { ctxprof } from '../support/cli';
import { scratch } from '../support/files';

test("the manual's TypeScript example writes a log that shows the bill", async () => {
  const reply = {
    id: 'msg_1',
    type: 'message',
    content: [{ type: 'text', text: 'At 21:40.' }],
    usage: { input_tokens: 14, output_tokens: 6 },
  };
  const server = createServer((_, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const cwd = scratch();
  const [, contents] = /```ts\n(.*?)```/s.exec(readFileSync('docs/own-agent.md', 'utf8'));
  const stdin = { contents, loader: 'ts', resolveDir: process.cwd() };
  await build({
    stdin,
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: join(cwd, 'agent.mjs'),
    banner: {
      js: "import{createRequire as __require}from'node:module';const require=__require(import.meta.url);",
    },
  });
  const env = {
    HOME: cwd,
    ANTHROPIC_API_KEY: 'made-up',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  };
  await promisify(execFile)(process.execPath, ['agent.mjs'], { cwd, env });

  const { totals } = JSON.parse(ctxprof(['analyze', 'requests.jsonl', '--json'], { cwd }).stdout);
  expect(totals).toMatchObject({ calls: 1, inputTokens: 14, outputTokens: 6, basis: 'billed' });
}, 30_000);
