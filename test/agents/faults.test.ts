import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { jsonLines } from '../support/json-lines';
import { claudeCode, codex, geminiCli, openCode } from './support/agents';
import { Workplace } from './support/workplace';

// The model is scripted to make each fault, and the rule must find it in the file that the real agent wrote.

const SERVER = fileURLToPath(new URL('../support/mcp-server.mjs', import.meta.url));
const times = (count, step) => Array.from({ length: count }, (_, n) => step(n));
const rulesIn = (place, file) => place.ctxprof('analyze', file).findings.map(({ rule }) => rule);

async function rulesAfter(agent, files, conversation, options) {
  const place = new Workplace(agent, files, options);
  await place.converse(typeof conversation === 'function' ? conversation(place) : conversation);
  return rulesIn(place, await place.runFile());
}

const FAILURE_MODES = [
  'disproved-reference',
  'disproved-claim',
  'repeated-call',
  'unknown-tool',
  'instruction-clash',
];

test.each([
  { agent: claudeCode, instructionFile: 'CLAUDE.md' },
  { agent: codex, instructionFile: 'AGENTS.md' },
  { agent: geminiCli, instructionFile: 'GEMINI.md' },
])(
  'poisoning, distraction, confusion and clash are found in a run of $agent.client',
  async ({ agent, instructionFile }) => {
    const files = {
      [instructionFile]: 'Always use pnpm to install packages.\n',
      Makefile: 'test:\n\t@echo "2 failed, 5 passed"; exit 1\n',
    };
    const replies = [
      { shell: 'cat src/till/rates.ts' },
      { shell: 'wc -l src/till/rates.ts' },
      { tool: { name: 'weigh_parcel', input: {} } },
      ...times(3, () => ({ shell: 'make test' })),
      { text: 'The tests pass now.' },
    ];
    const rules = await rulesAfter(agent, files, {
      prompt: 'Mend the till. Use npm to install packages.',
      replies,
    });
    expect(FAILURE_MODES.filter((rule) => !rules.includes(rule))).toEqual([]);
  },
);

test('none of them is found in a run that mends what failed', async () => {
  const replies = [
    { shell: 'cat rates.txt' },
    { shell: 'echo 7 > rates.txt' },
    { shell: 'cat rates.txt' },
    { shell: 'make test' },
    { text: 'The tests pass now.' },
  ];
  const files = {
    'CLAUDE.md': 'Always use pnpm to install packages.\n',
    Makefile: 'test:\n\t@echo "7 passed"\n',
  };
  const rules = await rulesAfter(claudeCode, files, {
    prompt: 'Mend the till. Use pnpm to install packages.',
    replies,
  });
  expect(FAILURE_MODES.filter((rule) => rules.includes(rule))).toEqual([]);
});

test('indented JSON, and files that were read for nothing, are found', async () => {
  const prices = JSON.stringify(
    times(150, (n) => ({ id: n, sizes: [{ of: 1 }, { of: 2 }] })),
    null,
    8,
  );
  const shelves = times(4, (n) => [
    `shelf${n}.txt`,
    times(600, (line) => `article_${n}_${line} is in stock`).join('\n'),
  ]);
  const files = {
    'prices.json': prices.slice(0, 25_000),
    'list.sh': 'cat prices.json',
    ...Object.fromEntries(shelves),
  };
  const reads = ({ root }) =>
    shelves.map(([name]) => ({ tool: { name: 'Read', input: { file_path: join(root, name) } } }));
  const rules = await rulesAfter(claudeCode, files, (place) => ({
    replies: [{ shell: 'sh list.sh' }, ...reads(place)],
  }));
  expect(rules).toEqual(expect.arrayContaining(['loose-json', 'unused-retrieval']));
});

test('tools that overlap are found', async () => {
  const mcpServers = Object.fromEntries(times(2, (n) => [`shop${n}`, { command: 'node', args: [SERVER] }]));
  const options = { env: { ENABLE_TOOL_SEARCH: 'false' } };
  const rules = await rulesAfter(
    claudeCode,
    { '~/.claude.json': { mcpServers } },
    { replies: [{ shell: 'ls' }] },
    options,
  );
  expect(rules).toContain('overlapping-tools');
});

test('a plan that was left behind is found', async () => {
  const plan = {
    tool: {
      name: 'Write',
      input: { file_path: 'PLAN.md', content: '- [pending] Count the till\n- [pending] Close it\n' },
    },
  };
  const replies = [plan, ...times(16, (n) => ({ shell: `seq -f "row %g of list ${n}" 400` }))];
  expect(await rulesAfter(claudeCode, {}, { replies })).toContain('stale-plan');
});

test("a time in the system prompt is found in the agent's own requests", async () => {
  const place = new Workplace(openCode);
  const requests = [];
  for (const hour of [10, 11]) {
    place.write(
      'AGENTS.md',
      `It is 2027-01-04T${hour}:00:00Z.\n${'Keep the shelves in order. '.repeat(1500)}`,
    );
    const calls = await place.converse({ prompt: `Count till ${hour}.` });
    requests.push({ request: calls.find(({ kind }) => kind === 'turn').request });
  }
  expect(rulesIn(place, place.write('requests.jsonl', jsonLines(requests)))).toContain(
    'cache-volatile-prefix',
  );
});
