import { describe, expect, test } from 'vitest';
import { brief, project, prose } from '../../../support/prompts';

const [SOME, MUCH] = [prose(24), prose(120)];
const lint = (name, text, others = {}) => project({ [name]: text, ...others }).lint(name);
const kinds = async (name, text, others = {}) =>
  (await lint(name, text, others)).map(({ severity, rule }) => `${severity} ${rule}`).join();
const [WARNING, INFO] = ['warning volatile-prefix', 'info volatile-prefix'];

describe('volatile-prefix', () => {
  test.each([
    ['a.jinja', `Now: {{ now }}\n${SOME}`, WARNING],
    ['a.jinja', `${SOME}\nNow: {{ now }}`, INFO],
    ['a.jinja', `{{ now.strftime('%Y-%m-%d') }}\n${MUCH}`, INFO],
    ['a.jinja', `Now: {{ now }}\n${prose(8)}`, INFO],
    ['a.jinja', `{{ today }}\n${prose(8)}`, ''],
    ['a.jinja', `{{ shop_name }} {{ order.timestamp }}\n${MUCH}`, ''],
    ['a.jinja', `{# {{ now }} #}{% raw %}{{ now }}{% endraw %}\n${MUCH}`, ''],
    ['a.jinja', `{% if a %}{{ now }}{% else %}${MUCH}{% endif %}`, INFO],
    ['a.jinja', `{{ question }}\n${MUCH}`, WARNING],
    ['a.jinja', `{{ question }}\n${prose(8)}`, ''],
    ['a.hbs', `{{#each rows}}{{timestamp}}{{/each}}\n${MUCH}`, ''],
    ['a.prompt', `{{role "system"}}${SOME}{{role "user"}}{{requestId}}`, ''],
    ['a.prompty', `---\nname: {{ now }}\n---\nsystem:\n${SOME}`, ''],
    ['a.yaml', `system: |\n  At {{ current_time }}\n  ${SOME.replaceAll('\n', '\n  ')}`, WARNING],
    ['a.ts', `const prompt = () => \`At \${Date.now()}\n${SOME}\`;`, WARNING],
    ['a.ts', `const PROMPT = \`At \${Date.now()}\n${SOME}\`;`, ''],
    ['a.ts', `const t = new Date();\nconst prompt = () => \`At \${t.toISOString()}\n${SOME}\`;`, ''],
    ['a.ts', `const prompt = () => \`At \${new Date().toISOString().slice(0, 10)}\n${SOME}\`;`, INFO],
    [
      'a.js',
      `function ask() { send({ system: 'Id ' + crypto.randomUUID() + RULES }); }\nconst RULES = \`${SOME}\`;`,
      WARNING,
    ],
    ['a.js', `function makePrompt() { let text = \`${SOME}\`; text += new Date(); return text; }`, INFO],
    [
      'a.js',
      `const at = () => new Date().toISOString();\nconst makePrompt = () => [at(), \`${SOME}\`].join('');`,
      WARNING,
    ],
    ['a.js', 'const ask = () => send({ system: `At ${Date.now()} ${IMPORTED}` });', INFO],
    ['a.js', `function log() { return \`At \${Date.now()}\n${SOME}\`; } // system`, ''],
    [
      'a.py',
      `def ask():\n    t = datetime.now()\n    send(messages=[{"role": "system", "content": f"""{t}\n${SOME}"""}])`,
      WARNING,
    ],
    ['a.py', `def prompt():\n    return f"""{datetime.now():%Y-%m-%d}\n${SOME}"""`, INFO],
    [
      'a.py',
      `T = """{when}\n${SOME}"""\ndef ask():\n    send(system=T.format(when=datetime.now().isoformat()))`,
      WARNING,
    ],
    ['a.py', `class A:\n    def __init__(self):\n        self.prompt = f"""{time.time()}\n${SOME}"""`, ''],
    [
      'a.json',
      JSON.stringify({ system: `Current time: 2026-03-04T10:11:12Z\n${SOME}`, messages: [] }),
      WARNING,
    ],
    ['a.json', JSON.stringify({ system: `The shop opened 2026-03-04T10:11:12Z\n${SOME}`, messages: [] }), ''],
  ])('%s, case %#', async (name, text, expected) => {
    expect(await kinds(name, text)).toBe(expected);
  });

  test('weighs an included value by its place in the whole', async () => {
    const others = { 'clock.jinja': 'Now: {{ now }}' };
    expect(brief(await lint('a.jinja', `{% include "clock.jinja" %}${SOME}`, others))).toEqual([
      `${WARNING} clock.jinja:1`,
    ]);
    expect(await kinds('a.jinja', `${SOME}{% include "clock.jinja" %}`, others)).toBe(INFO);
  });
});

test('unstable-serialization finds a set in a system prompt, and its fix sorts it', async () => {
  const source = (items) =>
    `def prompt(tools):\n    names = {t.name for t in tools}\n    return f"""${SOME} {', '.join(${items})}"""`;
  const workspace = project({ 'a.py': source('names') });
  const [finding] = await workspace.lint('a.py');
  workspace.apply(finding.fixes[0]);
  expect([finding.rule, workspace.read('a.py')]).toEqual(['unstable-serialization', source('sorted(names)')]);
  expect(await workspace.lint('a.py')).toEqual([]);
  expect(await kinds('a.py', 'def ask():\n    send(tools=list(set(a + b)))')).toBe(
    'warning unstable-serialization',
  );
  expect(await kinds('a.py', `def prompt(a):\n    return f"""${SOME} {json.dumps(a)}"""`)).toBe('');
});

test('question-before-documents is silent once the question is repeated', async () => {
  const text = '{{ question }}\n{% for d in documents %}{{ d }}{% endfor %}';
  expect(await kinds('a.jinja', text)).toBe('info question-before-documents');
  expect(await kinds('a.jinja', `${text}{{ question }}`)).toBe('');
});

test('a folder gives its prompts, and other files get nothing', async () => {
  const text = `{{ now }}\n${SOME}`;
  const workspace = project({
    'prompts/a.md': text,
    'prompts/README.md': text,
    'views/page.jinja': text,
    'texts/b.tpl': text,
    '.ctxprof.json': { prompts: ['texts/*'] },
  });
  expect((await workspace.lint('.')).map(({ file }) => file)).toEqual(['prompts/a.md', 'texts/b.tpl']);
  expect((await workspace.lint()).map(({ file }) => file)).toEqual(['texts/b.tpl']);
});
