import { expect, test } from 'vitest';
import { brief, project, prose } from '../../support/prompts';

const TEXT = prose(24);
const script = (head, value = 'Date.now()', rest = TEXT) =>
  `${head}\nconst prompt = () => \`At \${${value}}.\n${rest}\`;`;
const python = (head, value, rest = TEXT) =>
  `${head}\ndef prompt():\n    return f"""At {${value}}.\n${rest}"""`;
const noteOf = async (files, options) =>
  (await project(files, options).profile(Object.keys(files)[0])).budget.cacheNote;
const paceOf = async (files) =>
  /Unknown from here|every request|once a day|No value/.exec(await noteOf(files))[0];
const [REQUEST, DAY, UNKNOWN, NEVER] = ['every request', 'once a day', 'Unknown from here', 'No value'];
const CLOCK = 'export const at = () => new Date().toISOString();';
const PY_CLOCK = 'def at():\n    return datetime.now().strftime("%H:%M")';

test.each([
  ["import { at as now } from './b.js';", 'now()', { 'b.ts': CLOCK }],
  ["import * as b from './b';", 'b.at()', { 'b/index.ts': "export * from './c';", 'b/c.ts': CLOCK }],
  ["import at from './b';", 'at()', { 'b.ts': "export { at as default } from './c';", 'c.js': CLOCK }],
  ["const { at } = require('./b');", 'at()', { 'b.js': 'exports.at = () => Date.now();' }],
  [
    "import { at } from '@/b';",
    'at()',
    {
      'src/b.ts': CLOCK,
      'tsconfig.json': { extends: './base' },
      'base.json': { compilerOptions: { paths: { '@/*': ['src/*'] } } },
    },
  ],
  ["import { at } from 'time';", 'at()', { 'p/src/index.ts': CLOCK, 'node_modules/time': { link: '../p' } }],
  [
    "import { Clock } from './b';",
    'new Clock().at()',
    { 'b.ts': 'export class Clock { at() { return Date.now(); } }' },
  ],
])('a clock is followed through %s', async (head, value, others) => {
  expect(brief(await project({ 'a.ts': script(head, value), ...others }).lint('a.ts'))).toEqual([
    'warning volatile-prefix a.ts:2',
  ]);
});

test.each([
  ['from clock import at', 'at()', 'app/clock.py'],
  ['from .clock import (\n  at as now,  # the time\n)', 'now()', 'app/clock.py'],
  ['from ..lib import clock', 'clock.at()', 'lib/clock.py'],
  ['import lib.clock', 'lib.clock.at()', 'src/lib/clock/__init__.py'],
  ['from clock import *', 'at()', 'clock.py'],
])('a clock is followed through %s', async (head, value, file) => {
  expect(await paceOf({ 'app/a.py': python(head, value), [file]: PY_CLOCK })).toBe(REQUEST);
});

test.each([
  ["import { A } from './b';", 'A', { 'b.ts': `export const A = \`${TEXT}\` as const;` }],
  ["import { texts } from './b';", 'texts.rules', { 'b.ts': `export const texts = { rules: \`${TEXT}\` };` }],
  ["import A from './b.md';", 'A', { 'b.md': TEXT }],
])('stable text is followed through %s', async (head, name, others) => {
  const findings = await project({ 'a.ts': script(head, 'Date.now()', `\${${name}}`), ...others }).lint(
    'a.ts',
  );
  expect(brief(findings)).toEqual(['warning volatile-prefix a.ts:2']);
});

test.each([
  ['', "new Intl.DateTimeFormat('en', { timeStyle: 'short' }).format(new Date())", REQUEST],
  ["const f = new Intl.DateTimeFormat('en', { dateStyle: 'long' });", 'f.format(new Date())', DAY],
  ["const F = 'yyyy-MM-dd';", 'format(new Date(), F)', DAY],
  ['', "format(new Date(), 'yyyy-MM-dd HH:mm')", REQUEST],
  ['const show = (d) => `${d.getFullYear()}-${d.getMonth()}`;', 'show(new Date())', DAY],
  ['function show({ at }) { return at.toISOString(); }', 'show({ at: new Date() })', REQUEST],
  ['const START = new Date();', 'START.toISOString()', NEVER],
  ['const LIMIT = 5;', 'LIMIT', NEVER],
  ['', 'seasonOf(new Date())', UNKNOWN],
  ["import { at } from 'elsewhere';", 'at()', UNKNOWN],
  ["let name = 'Ann'; function rename(to) { name = to; }", 'name', UNKNOWN],
  ['', "isOpen ? 'open' : 'closed'", UNKNOWN],
])('after "%s", the value %s gives "%s"', async (head, value, pace) => {
  expect(await paceOf({ 'a.ts': script(head, value) })).toBe(pace);
});

test.each([
  [`while True:\n    send(system=f"""{datetime.now()}\n${TEXT}""")`, REQUEST],
  [`system = f"""{datetime.now()}\n${TEXT}"""\nwhile True:\n    send(system=system)`, NEVER],
  [`def main():\n    now = time.time()\n    while True:\n        send(system=f"""{now}\n${TEXT}""")`, NEVER],
  [
    `def build(when):\n    return f"""{when:%A}\n${TEXT}"""\ndef ask():\n    send(system=build(when=datetime.now()))`,
    DAY,
  ],
  [`def ask():\n    send(system="""%s\n${TEXT}""" % (datetime.now() + delay))`, REQUEST],
  [
    `class A:\n    RULES = """${TEXT}"""\n    def ask(self):\n        send(system="{}".format(time.time()) + self.RULES)`,
    REQUEST,
  ],
])('in Python, case %#', async (text, pace) => {
  expect(await paceOf({ 'a.py': text })).toBe(pace);
});

test('only what precedes an untraced value counts as stable', async () => {
  const { budget } = await project({ 'a.jinja': `Hi.\n{{ shop }}\n${TEXT}\n{{ now }}` }).profile('a.jinja');
  expect(budget.cacheNote).toMatch(/^Unknown from here: line 2 .* At the latest, .* line 27/);
  expect(budget.stableTokens).toBeLessThan(10);
  expect(budget.stableTokens + budget.untracedTokens).toBe(budget.tokens);
});

test('an import leaves the repository only with trust', async () => {
  const files = {
    'a.ts': script("import { at } from './b';", 'at()'),
    'b.ts': { link: '~/b.ts' },
    '~/b.ts': CLOCK,
  };
  expect(await noteOf(files)).toContain(UNKNOWN);
  expect(await noteOf(files, { isTrusted: true })).toContain(REQUEST);
});

test.each([
  { 'b.ts': "export { at } from './a';" },
  { 'b.ts': "export * from './c'; export * from './b';", 'c.ts': "export * from './b';" },
  { 'b.ts': "import { at as other } from './a'; export const at = () => other() + at();" },
  { 'b.ts': 'export const at = ( => `${' },
])('a cycle or half-typed code gives an unknown value, case %#', async (others) => {
  expect(await paceOf({ 'a.ts': script("import { at } from './b';", 'at()'), ...others })).toBe(UNKNOWN);
});

test.each([
  [159, 'const prompt = "', false],
  [160, 'const prompt = "', true],
  [19, 'x = { system: "', false],
  [20, 'x = { system: "', true],
])('%i characters after %s are a prompt: %s', async (count, opening, isPrompt) => {
  const text = `${opening}${'a '.padEnd(count, 'b')}"${opening.includes('{') ? '}' : ''}`;
  expect(
    await noteOf({ 'a.ts': text }).then(
      () => true,
      () => false,
    ),
  ).toBe(isPrompt);
});
