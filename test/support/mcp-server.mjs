// An MCP server with two made-up tools. It notes in the home folder how it was started.
import { appendFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** Marks stand on both sides of the 4,096 characters at which Claude Code cuts. */
const longText = (name) =>
  `${name}-start ${'word '.repeat(800)}${name}-kept ${'word '.repeat(20)}${name}-late`;

const variables = Object.entries(process.env).filter(([name]) => name.startsWith('SHOP_'));
const start = {
  args: process.argv.slice(2),
  folder: process.cwd(),
  variables: variables.toSorted(([a], [b]) => a.localeCompare(b)),
};
appendFileSync(join(homedir(), 'started.jsonl'), `${JSON.stringify(start)}\n`);

const cursorAfter = (page) => (page < Number(process.env.MK_PAGES) ? `${page + 1}` : undefined);
const inputSchema = { type: 'object', properties: {} };
const ANSWERS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'shop', version: '1' },
    instructions: longText('mk-instructions'),
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: process.env.MK_RESULT ?? '' }] }),
  'tools/list': (params) => ({
    nextCursor: cursorAfter(Number(params?.cursor ?? 1)),
    tools: [
      { name: 'mk-find', description: longText('mk-description'), inputSchema },
      { name: 'mk-refund', description: 'Pays an order back.', inputSchema },
    ],
  }),
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const answer = ANSWERS[method]
    ? { result: ANSWERS[method](params) }
    : { error: { code: -32601, message: 'Unknown' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
});
