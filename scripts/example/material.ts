// The made-up files, logs and tools of a made-up invoicing service.

let seed = 7;

function pick<Item>(items: readonly Item[]): Item {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return items[(seed >>> 8) % items.length] as Item;
}

const times = (count: number, make: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => make(index)).join('\n');
const NUMBERS = Array.from({ length: 900 }, (_, index) => 100 + index);
const VERBS = [
  'compute',
  'apply',
  'split',
  'merge',
  'resolve',
  'format',
  'validate',
  'allocate',
  'convert',
  'load',
];
const NOUNS = [
  'Subtotal',
  'Discount',
  'TaxBand',
  'Credit',
  'LineItem',
  'Surcharge',
  'Refund',
  'Balance',
  'Instalment',
  'Fee',
];
const FIELDS = ['unitPriceCents', 'quantity', 'taxRate', 'discountShare', 'shippingCents', 'paidCents'];

function sourceFunction(): string {
  const [noun, field] = [pick(NOUNS), pick(FIELDS)];
  return `/** Gives the ${noun.toLowerCase()} of an invoice, in the invoice's own currency. */
export function ${pick(VERBS)}${noun}(invoice: Invoice, options: ${noun}Options = {}): Money {
  const lines = invoice.lines.filter((line) => line.${field} > 0 && !line.isVoided);
  if (lines.length === 0) return Money.zero(invoice.currency);
  const cents = lines.reduce((total, line) => total + line.${field} * line.${pick(FIELDS)}, 0);
  audit.record('${noun.toLowerCase()}', { invoiceId: invoice.id, cents, rule: ${pick(NUMBERS)} });
  return new Money(options.isExact ? cents : Math.round(cents), invoice.currency);
}
`;
}

export function sourceFile(functionCount: number): string {
  const text = `import { audit } from '../audit';\nimport { Money, type Invoice } from '../money';\n\n${times(functionCount, sourceFunction)}`;
  return text
    .split('\n')
    .map((line, index) => `${index + 1}\t${line}`)
    .join('\n');
}

export function searchHits(count: number, pattern: string): string {
  return times(
    count,
    () =>
      `src/${pick(['billing', 'reports', 'api', 'jobs'])}/${pick(NOUNS).toLowerCase()}.ts:${pick(NUMBERS)}:  const cents = ${pattern}(line.${pick(FIELDS)} * rate);`,
  );
}

export function testLog(passCount: number, failures: string[]): string {
  const passes = times(
    passCount,
    () =>
      ` ✓ test/${pick(NOUNS).toLowerCase()}.test.ts > ${pick(VERBS)}s the ${pick(NOUNS).toLowerCase()} of invoice ${pick(NUMBERS)} (${pick(NUMBERS) % 40} ms)`,
  );
  return [
    passes,
    ...failures.map((failure) => ` FAIL ${failure}`),
    `Tests: ${failures.length} failed, ${passCount} passed`,
  ].join('\n');
}

export function serviceLog(lineCount: number): string {
  return times(lineCount, (index) => {
    const time = new Date(Date.UTC(2026, 11, 14, 2, 0, index * 3)).toISOString();
    if (index % 140 === 77)
      return `${time} ERROR reconcile: invoice INV-${pick(NUMBERS)} differs from its lines by 1 cent`;
    return `${time} INFO ${pick(['reconcile', 'export', 'mailer'])}: invoice INV-${pick(NUMBERS)} ${pick(['checked', 'queued', 'sent'])} in ${pick(NUMBERS)} ms`;
  });
}

export function invoiceRows(count: number): string {
  const row = (): object => ({
    id: `INV-${pick(NUMBERS)}`,
    currency: 'EUR',
    totalCents: pick(NUMBERS) * 37,
    lineCount: pick(NUMBERS) % 9,
    driftCents: pick([1, -1]),
  });
  return JSON.stringify(Array.from({ length: count }, row), null, 4);
}

function tool(
  name: string,
  description: string,
  parameters: string[],
): { name: string; description: string; input_schema: object } {
  const property = (key: string): [string, object] => [
    key,
    { type: 'string', description: `The ${key.replaceAll('_', ' ')} to use for this request.` },
  ];
  return {
    name,
    description,
    input_schema: {
      type: 'object',
      properties: Object.fromEntries(parameters.map(property)),
      required: parameters.slice(0, 1),
    },
  };
}

export const OWN_TOOLS = [
  tool('Read', 'Gives the numbered lines of a file.', ['file_path', 'offset', 'limit']),
  tool('Grep', 'Searches the files of the project for a regular expression.', ['pattern', 'path', 'glob']),
  tool('Edit', 'Replaces one exact piece of a file with another.', ['file_path', 'old_string', 'new_string']),
  tool('Write', 'Creates a file, or replaces all of one.', ['file_path', 'content']),
  tool('Bash', 'Runs a shell command in the project and gives its output.', ['command', 'timeout']),
  tool('Agent', 'Hands a task to a sub-agent that has a window of its own.', [
    'prompt',
    'description',
    'subagent_type',
  ]),
  tool('mcp__ledger__query', 'Runs a read-only query against the copy of the invoice database.', ['sql']),
];

export const TRACKER_TOOLS = ['ticket', 'sprint', 'comment', 'label', 'board', 'release'].flatMap((thing) =>
  ['create', 'update', 'list', 'archive'].map((verb) =>
    tool(
      `mcp__tracker__${verb}_${thing}`,
      `Lets you ${verb} a ${thing} in the team's tracker. The answer holds the ${thing}'s id, owner, state and the time of its last change.`,
      [`${thing}_id`, 'workspace', 'title', 'owner', 'state', 'due_date', 'page_cursor'],
    ),
  ),
);

export const SYSTEM_PROMPT = [
  'You are a coding agent that works in the repository of an invoicing service.',
  times(
    60,
    () =>
      `When you ${pick(VERBS)} a ${pick(NOUNS).toLowerCase()}, read the code around it first, keep to its style, and say what you checked.`,
  ),
];

export const PROJECT_NOTES = `# Tallyhouse

Invoices for small shops. Money is whole cents everywhere outside src/money.ts.

- Tests: npm test. One file: npm test -- <name>.
- Each database change is a new file in migrations/.
- Reports read from the replica, which can be a minute behind.`;

const SKILL_NAMES = ['changelog', 'slides', 'spreadsheet', 'diagram', 'onboarding', 'incident'].flatMap(
  (thing) => ['draft', 'review', 'translate', 'publish'].map((verb) => `${verb}-${thing}`),
);

export const SKILL_LISTING = SKILL_NAMES.map((name) => {
  const [verb, thing] = name.split('-');
  return `- ${name}: Helps to ${verb} a ${thing} in the house style. Use it when the user asks for a ${thing}, names one in the shared drive, or pastes part of one. It checks the template, the owner and the date first, and lists what is still missing.`;
}).join('\n');
