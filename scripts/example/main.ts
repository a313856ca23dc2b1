// Writes the bundled example: a made-up Claude Code run. Run it with `npx tsx scripts/example/main.ts`.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  invoiceRows,
  OWN_TOOLS,
  PROJECT_NOTES,
  searchHits,
  serviceLog,
  SKILL_LISTING,
  sourceFile,
  SYSTEM_PROMPT,
  testLog,
  TRACKER_TOOLS,
} from './material';
import { FOLDER, Transcript, type ToolUse } from './transcript';

const clock = { timeMs: Date.UTC(2026, 11, 14, 9, 30) };
const run = new Transcript('main', clock);
const helper = new Transcript('helper', clock, { isSidechain: true, agentId: 'a1' });
const files = new Map<string, string>();

function read(path: string, functionCount = 19): ToolUse {
  const output = files.get(path) ?? sourceFile(functionCount);
  files.set(path, output);
  return { name: 'Read', input: { file_path: `${FOLDER}/${path}` }, output };
}

function edit(path: string, before = 'Math.round(cents)', after = 'roundHalfEven(cents)'): ToolUse {
  files.set(path, files.get(path)?.replace(before, after) ?? '');
  const wrap = (code: string): string =>
    `  return new Money(options.isExact ? cents : ${code}, invoice.currency);\n}`;
  return {
    name: 'Edit',
    input: { file_path: `${FOLDER}/${path}`, old_string: wrap(before), new_string: wrap(after) },
    output: `Changed ${path}.`,
  };
}

const grep = (pattern: string, count: number): ToolUse => ({
  name: 'Grep',
  input: { pattern },
  output: searchHits(count, pattern),
});
const bash = (command: string, output: string, isError = false): ToolUse => ({
  name: 'Bash',
  input: { command },
  output,
  isError,
  seconds: 12,
});
const test = (name: string, passCount: number, ...failures: string[]): ToolUse =>
  bash(`npm test -- ${name}`.replace(/ -- $/, ''), testLog(passCount, failures), failures.length > 0);

function attachNotes(): void {
  const path = `${FOLDER}/CLAUDE.md`;
  run.attach(
    { type: 'instructions', files: [{ path }] },
    `The project's own notes follow.\n\nContents of ${path}:\n\n${PROJECT_NOTES}`,
  );
}

function findTheFault(): void {
  run.snapshot(SYSTEM_PROMPT, [...OWN_TOOLS, ...TRACKER_TOOLS]);
  run.attach({ type: 'skill_listing', content: SKILL_LISTING }, SKILL_LISTING);
  attachNotes();
  run.prompt(
    "Some invoice totals are one cent off from the sum of their lines. Find the cause and fix it. Don't change anything in src/payments, it is being audited.",
  );
  run.call(
    'A cent of drift suggests that lines and totals are rounded apart.',
    "I'll start with where money is rounded.",
    [grep('Math.round', 46)],
  );
  run.call('', '', [read('src/money.ts', 10), read('src/billing/totals.ts', 22)]);
  run.call('The total is rounded once, but each line is also rounded for display.', '', [
    read('src/billing/tax.ts', 18),
  ]);
  run.call('', 'The nightly job should show how often it happens.', [
    bash('journalctl -u reconcile --since yesterday', serviceLog(900)),
  ]);
  run.call('', '', [
    {
      name: 'mcp__ledger__query',
      input: { sql: 'select * from invoice_drift order by id' },
      output: invoiceRows(110),
    },
  ]);
  for (const name of ['discount', 'credit', 'instalments'])
    run.call('', '', [read(`src/billing/${name}.ts`, 24)]);
  run.call('', '', [grep('toFixed', 21)]);
  const request = 'List every caller that relies on the rounding in src/billing, and say which would change.';
  const answer =
    'Eleven callers rely on it. The statement, the export and the reminder job add rounded lines, so they would change. The other eight use the total only.';
  run.call(
    'The callers are many, and I need only the list.',
    '',
    [
      {
        name: 'Agent',
        input: { description: 'Find callers', subagent_type: 'Explore', prompt: request },
        output: answer,
      },
    ],
    () => explore(request, answer),
  );
  run.call(
    '',
    'Tax is rounded for each line, and again on the total. I will round once and spread the remainder over the lines.',
  );
}

function explore(request: string, answer: string): string {
  helper.snapshot(SYSTEM_PROMPT.slice(0, 1), OWN_TOOLS.slice(0, 2));
  helper.prompt(request, 0);
  helper.call('', '', [grep('computeSubtotal', 30)]);
  for (const name of ['statement', 'export', 'reminders', 'forecast', 'ageing', 'dunning'])
    helper.call('', '', [read(`src/reports/${name}.ts`, 16)]);
  helper.call('', answer);
  return 'a1';
}

function fixBilling(): void {
  run.prompt('Yes, go ahead.');
  run.call('Half-even rounding keeps the drift from adding up.', '', [edit('src/money.ts')]);
  for (const name of ['totals', 'tax', 'discount', 'credit']) {
    run.call('', '', [edit(`src/billing/${name}.ts`)]);
    run.call('', '', [test(name, 24)]);
  }
  run.call('', 'Now the whole suite.', [
    test(
      '',
      330,
      'test/statement.test.ts > expected 10433, got 10434',
      'test/export.test.ts > expected 871, got 870',
    ),
  ]);
  for (const name of ['statement', 'export']) {
    run.call('', '', [read(`src/reports/${name}.ts`), read(`test/${name}.test.ts`, 12)]);
    run.call(`The ${name} adds rounded lines itself.`, '', [edit(`src/reports/${name}.ts`)]);
    run.call('', '', [test(name, 18)]);
  }
  run.call('', '', [read('src/billing/totals.ts')]);
  run.call('', 'Totals now equal the sum of their lines, and the suite passes.');
}

function fixRefunds(): void {
  run.prompt(
    'Back from lunch. Refunds and foreign currency invoices show the same drift, so please fix those too.',
    47 * 60,
  );
  for (const name of ['refund', 'exchange', 'surcharge', 'fees']) {
    run.call('', '', [read(`src/billing/${name}.ts`, 46)]);
    run.call(`The ${name} code rounds before it converts.`, '', [edit(`src/billing/${name}.ts`)]);
  }
  const stuck = test('refund', 31, 'test/refund.test.ts > a partial refund: expected 250, got 249');
  for (let attempt = 0; attempt < 3; attempt++)
    run.call('', attempt === 0 ? '' : 'Trying that again.', [stuck]);
  run.call('', '', [read('test/refund.test.ts', 26)]);
  run.call('', '', [grep('allocateRefund', 34)]);
  run.call('The partial refund takes its amount from the capture.', '', [
    read('src/payments/capture.ts', 25),
  ]);
  run.call('', '', [test('', 345, 'test/refund.test.ts > a partial refund: expected 250, got 249')]);
}

function finishAfterCompaction(): void {
  run.compact(
    'The work so far: invoice totals were a cent off because tax was rounded on each line and again on the total. ' +
      'src/money.ts, src/billing/totals.ts and src/billing/tax.ts now round once, half to even, and the reports follow. ' +
      'Now in hand: the same drift in refunds and foreign currency invoices. One test of a partial refund still fails.',
  );
  attachNotes();
  run.call('', '', [read('src/billing/refund.ts'), read('test/refund.test.ts')]);
  run.call('', '', [read('src/payments/capture.ts')]);
  run.call('The capture rounds down.', 'The last cent is lost in the capture.', [
    edit('src/payments/capture.ts'),
  ]);
  run.call('', '', [test('refund', 32)]);
  run.call('', 'Refunds and foreign currency invoices are right now.');
  run.prompt(
    'I asked you to stay out of payments. Undo that edit and correct the amount in billing instead. Never edit an existing migration.',
  );
  run.call('', 'You are right. I am undoing it.', [
    bash('git checkout src/payments/capture.ts', 'Updated 1 path from the index'),
  ]);
  for (const name of [
    'billing/allocation',
    'billing/ledger',
    'jobs/reconcile',
    'jobs/backfill',
    'api/invoices',
    'api/refunds',
  ]) {
    run.call('', '', [read(`src/${name}.ts`, 21)]);
    run.call('', '', [edit(`src/${name}.ts`)]);
  }
  const migration = 'alter table invoice_lines add column remainder_cents integer not null default 0;';
  run.call('', '', [
    {
      name: 'Write',
      input: { file_path: `${FOLDER}/migrations/0042_remainder.sql`, content: migration },
      output: 'Created the file.',
    },
  ]);
  run.call('', '', [test('', 350)]);
  run.call('', '', [bash('git diff --stat', ' 19 files changed, 58 insertions(+), 41 deletions(-)')]);
  run.call('', 'Every total now equals the sum of its lines, refunds included, and all 350 tests pass.');
}

function save(file: string, records: object[]): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}

findTheFault();
fixBilling();
fixRefunds();
finishAfterCompaction();
const title = { type: 'custom-title', customTitle: 'Fix invoice rounding (a made-up example)' };
save('media/examples/invoice-rounding.jsonl', [...run.records, title]);
save('media/examples/invoice-rounding/subagents/agent-a1.jsonl', helper.records);
