import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { project, prose } from '../../../support/prompts';

const [TEXT, HALF] = [prose(24), prose(100, 'order')];
const LINE = TEXT.replaceAll('\n', ' ');

/** The file after each fix, with the long texts shortened to their names. */
async function fixed(name, text, others = {}) {
  const whole = text.replaceAll('TEXT', TEXT).replaceAll('HALF', HALF).replaceAll('LINE', LINE);
  const findings = await project({ [name]: whole, ...others }).lint(name);
  expect(findings).not.toEqual([]);
  return findings
    .flatMap(({ fixes }) => fixes)
    .map(({ edits }) => {
      const workspace = project({ [name]: whole });
      workspace.apply({ edits: edits.map((edit) => ({ ...edit, file: `${workspace.root}/${name}` })) });
      return workspace.read(name).replaceAll(TEXT, 'TEXT').replaceAll(HALF, 'HALF').replaceAll(LINE, 'LINE');
    });
}
const python = (body) => `def prompt():\n    now = datetime.now()\n    return ${body}\n`;
const script = (body) => `const prompt = (now = 0) => ${body};`;

describe('a changing value', () => {
  test.each([
    [
      'a sentence',
      'a.jinja',
      'Hi. It is {{now}}. Be kind.\nTEXT\n',
      'Hi. Be kind.\nTEXT\n\nIt is {{now}}.\n',
    ],
    ['its frame', 'a.md', '---\nTIME: {{now}}\n---\n\nTEXT\n', 'TEXT\n\n---\nTIME: {{now}}\n---\n'],
    ['its heading', 'a.md', '## Time\n{{now}}\n\n## Rules\nTEXT', '## Rules\nTEXT\n\n## Time\n{{now}}'],
    ['its title', 'a.md', 'Local time\n\n{{now}}\n\nTEXT', 'TEXT\n\nLocal time\n\n{{now}}'],
    [
      'its element',
      'a.md',
      '<env>\nOn Linux.\n\n{{now}}\n</env>\nTEXT',
      'TEXT\n\n<env>\nOn Linux.\n\n{{now}}\n</env>',
    ],
    ['its list', 'a.md', 'Facts:\n- Oslo\n- {{now}}\n\nTEXT', 'TEXT\n\nFacts:\n- Oslo\n- {{now}}'],
    [
      'its second line',
      'a.md',
      'After {{now}} ask\nAnna first.\nTEXT',
      'TEXT\n\nAfter {{now}} ask\nAnna first.',
    ],
    [
      'what refers to it',
      'a.md',
      'It is {{now}}.\n\nUse it for dates.\n\nTEXT',
      'TEXT\n\nIt is {{now}}.\n\nUse it for dates.',
    ],
    [
      'its condition',
      'a.jinja',
      '{% if a %}It is {{now}}.{% endif %}\n\nTEXT',
      'TEXT\n\n{% if a %}It is {{now}}.{% endif %}',
    ],
    [
      'a role',
      'a.prompty',
      'system:\nIt is {{now}}.\nTEXT\n\nuser:\n{{a}}',
      'system:\nTEXT\n\nIt is {{now}}.\n\nuser:\n{{a}}',
    ],
    [
      'a block',
      'a.jinja',
      '{% block a %}\nIt is {{now}}.\nTEXT\n{% endblock %}',
      '{% block a %}\nTEXT\n\nIt is {{now}}.\n{% endblock %}',
    ],
    [
      'a wrapper',
      'a.md',
      '<rules>\nIt is {{now}}.\nTEXT\n</rules>',
      '<rules>\nTEXT\n\nIt is {{now}}.\n</rules>',
    ],
    [
      'a cue',
      'a.md',
      'It is {{now}}.\nTEXT\n\nQ: {{a}}\nAnswer:',
      'TEXT\n\nIt is {{now}}.\n\nQ: {{a}}\nAnswer:',
    ],
    [
      'examples',
      'a.md',
      'It is {{now}}.\nTEXT\n\n## Bad examples\nGo away.',
      'TEXT\n\nIt is {{now}}.\n\n## Bad examples\nGo away.',
    ],
    [
      'YAML',
      'a.yaml',
      'system: |\n  It is {{now}}. Hi.\n  LINE\nb: 1',
      'system: |\n  Hi.\n  LINE\n\n  It is {{now}}.\nb: 1',
    ],
    [
      'a closing quote',
      'a.py',
      python('f"""Time: "{now}"\n\nTEXT"""'),
      python('f"""TEXT\n\nTime: "{now}"\n"""'),
    ],
    ['escapes', 'a.py', python('f"It is {now}.\\n\\nLINE"'), python('f"LINE\\n\\nIt is {now}."')],
    [
      'a constant',
      'a.py',
      `A = """TEXT"""\n${python('f"""It is {now}.\n{A}\n\nAnswer:"""')}`,
      `A = """TEXT"""\n${python('f"""{A}\n\nIt is {now}.\n\nAnswer:"""')}`,
    ],
    [
      'adjacent strings',
      'a.py',
      python('(f"It is {now}.\\n" "LINE\\n")'),
      python('("LINE\\n" f"It is {now}.\\n")'),
    ],
    [
      'a sum',
      'a.ts',
      script("'Hi.\\nIt is ' + Date.now() + '.\\n' + `TEXT`"),
      script("'Hi.\\n' + `TEXT` + '\\n\\nIt is ' + Date.now() + '.'"),
    ],
    [
      'joined lines',
      'a.ts',
      script("['Time:', `${Date.now()}`, '', `TEXT`, 'Answer:'].join('\\n')"),
      script("['', `TEXT`, 'Time:', `${Date.now()}`, 'Answer:'].join('\\n')"),
    ],
    [
      'a last list',
      'a.md',
      'It is {{now}}.\nTEXT\n\n- Be brief\n- Write {{lang}}',
      'TEXT\n\n- Be brief\n- Write {{lang}}\n\nIt is {{now}}.',
    ],
    [
      'a variable',
      'a.ts',
      'function prompt() {\nconst at = `It is ${Date.now()}.`;\nreturn `${at}\nTEXT`;\n}',
      'function prompt() {\nconst at = `It is ${Date.now()}.`;\nreturn `TEXT\n\n${at}`;\n}',
    ],
    ['a date library', 'a.ts', script('`It is ${dayjs()}.\nTEXT`'), script('`TEXT\n\nIt is ${dayjs()}.`')],
    [
      'earlier messages',
      'a.jinja',
      'It is {{now}}.\nTEXT\n\n{% for m in all %}{{m.role}}: Hi.{% endfor %}\n\nBye.',
      'TEXT\n\nIt is {{now}}.\n\n{% for m in all %}{{m.role}}: Hi.{% endfor %}\n\nBye.',
    ],
    ['CRLF', 'a.jinja', 'It is {{now}}.\r\nLINE\r\n', 'LINE\r\n\r\nIt is {{now}}.\r\n'],
  ])('moves with regard to %s', async (_, name, text, result) => {
    expect(await fixed(name, text)).toEqual([result]);
  });

  test.each([
    ['names the text below', 'a.md', 'At {{now}}, apply the rules below.\n\nTEXT'],
    ['is pointed at', 'a.md', 'It is {{now}}.\n\nGo by the clock.\nMind the time above.\nTEXT'],
    ['opens a long section', 'a.md', '## Current time\n{{now}}\n\nTEXT'],
    ['is one of many steps', 'a.md', `1. Note {{now}}.\n${TEXT.replace(/^/gm, '2. ')}`],
    ['is set anew', 'a.jinja', 'It is {{now}}.\n{% set now = 1 %}\nTEXT'],
    ['trims its neighbour', 'a.jinja', 'Hi.\n\n{{- now }}\n\nTEXT'],
    ['lies in a code block', 'a.md', '```\nIt is {{now}}.\n\nTEXT\n```'],
    ['stands in a quoted YAML string', 'a.yaml', 'system: "It is {{now}}. LINE"'],
    ['is filled in by its order', 'a.py', python('"""It is %s.\nTEXT\nShop %s.""" % (now, a)')],
    ['has a comment beside it', 'a.ts', script("[`It is ${Date.now()}.`, // clock\n`TEXT`].join('\\n')")],
    ['has too much text tied to it', 'a.md', `It is {{now}} and ${'so '.repeat(200)}on.\n\nTEXT`],
  ])('stays where it %s', async (_, name, text) => {
    expect(await fixed(name, text)).toEqual([]);
  });

  test('moves with a long sentence that is under the limit', async () => {
    expect(await fixed('a.md', `It is {{now}} and ${'so '.repeat(180)}on.\n\nTEXT`)).toHaveLength(1);
  });

  test('moves past a constant of another file', async () => {
    const text = (body) => `import { A } from './b';\n${script(body)}`;
    const others = { 'b.ts': `export const A = \`${TEXT}\`;` };
    expect(await fixed('a.ts', text('`It is ${Date.now()}.\n${A}`'), others)).toEqual([
      text('`${A}\n\nIt is ${Date.now()}.`'),
    ]);
  });
});

test.each([
  ['Question: {{question}}\n\nContext:\n{{context}}\n', 'Context:\n{{context}}\n\nQuestion: {{question}}\n'],
  [
    'Be brief.\nQuestion: {{question}}\nContext: {{context}}\nAnswer:',
    'Be brief.\nContext: {{context}}\n\nQuestion: {{question}}\nAnswer:',
  ],
  [
    '## Ask\n{{query}}\n\n## Read\n{% for d in docs %}{{d}}{% endfor %}\n\n## Reply\n',
    '## Read\n{% for d in docs %}{{d}}{% endfor %}\n\n## Ask\n{{query}}\n\n## Reply\n',
  ],
  ['Answer {{question}} from {{context}}.', undefined],
  ['user:\n{{question}}\n\nsystem:\n{{context}}', undefined],
])('a question moves after its documents, where it can: %j', async (text, result) => {
  expect(await fixed('a.jinja', text)).toEqual(result ? [result] : []);
});

describe('a buried rule', () => {
  const RULE = 'NEVER refund an order\nunless a manager agrees.';
  test.each([
    [
      'a.jinja',
      `HALF\n\n${RULE}\n\nHALF\n\nuser:\nHi`,
      [`HALF\n\n${RULE}\n\nHALF\n\n${RULE}\n\nuser:\nHi`, `HALF\n\nHALF\n\n${RULE}\n\nuser:\nHi`],
    ],
    [
      'CLAUDE.md',
      '# A\nHALF\n## Go\n### Tests\n- Be fast.\n- NEVER mock time.\n## B\nHALF',
      [
        '# A\nHALF\n## Go\n### Tests\n- Be fast.\n- NEVER mock time.\n## B\nHALF\n\nReminder (Go › Tests): NEVER mock time.',
      ],
    ],
    ['a.jinja', 'HALF\n\nIf the guest is a minor:\n\nBe kind.\n\nNEVER offer wine.\n\nHALF', []],
    ['a.jinja', 'HALF\n\nThe next rule is for minors.\n\nNEVER offer wine.\n\nHALF', []],
    ['a.jinja', 'HALF\n\nNEVER edit these files.\n\nHALF', []],
  ])('keeps its exception, condition, headings and role in %s, case %#', async (name, text, results) => {
    expect(await fixed(name, text)).toEqual(results);
  });
});

describe('over many layouts', () => {
  const STAMPS = [
    'It is @.',
    'Time: "@"',
    "Time: '@'",
    '## Time\n@',
    '<now>\n@\n</now>',
    'After @ you\nmust stop.',
    'Clock:\n@',
  ];
  const layouts = fc.record({
    before: fc.constantFrom('', 'You are a clerk.\n', 'You are a clerk. ', '# Clerk\n\n'),
    stamp: fc.constantFrom(...STAMPS),
    gap: fc.constantFrom('\n', '\n\n', '\n\n## Rules\n'),
    cue: fc.constantFrom('', '\n', '\n\nAnswer:', '\nSay "yes".'),
  });
  const quoted = (line) => JSON.stringify(line);
  const WRITERS = [
    ['a.js', (text) => `\`${text.replace('@', '${Date.now()}')}\``],
    [
      'a.js',
      (text) =>
        `[\n${text
          .split('\n')
          .map((line) => `\`${line.replace('@', '${Date.now()}')}\``)
          .join(',\n')}].join('\\n')`,
    ],
    [
      'a.js',
      (text) =>
        text
          .split(/(?<=\n)/)
          .map(quoted)
          .join(' +\n')
          .replace('@', '" + Date.now() + "'),
    ],
    ['a.py', (text) => `f"""${text.replace('@', '{time.time()}')}"""`],
    [
      'a.py',
      (text) =>
        `(${text
          .split(/(?<=\n)/)
          .map((line) => `f${quoted(line)}`)
          .join('\n')
          .replace('@', '{time.time()}')})`,
    ],
  ];
  const hasPython = spawnSync('python3', ['-V']).status === 0;
  const programOf = (name, body) =>
    name === 'a.js' ? `function prompt() {\n return ${body};\n}` : `def prompt():\n    return ${body}\n`;
  /** Runs the test's own program, with a clock that stands at 7. */
  function outputOf(name, program) {
    // oxlint-disable-next-line typescript/no-implied-eval -- Only running it shows that it still works.
    if (name === 'a.js') return new Function('Date', `${program}\nreturn prompt();`)({ now: () => 7 });
    const source = `class time:\n    time = lambda: 7\n${program}\nprint(prompt(), end='')`;
    return spawnSync('python3', ['-c', source], { encoding: 'utf8' }).stdout;
  }
  const sentencesOf = (text) =>
    text
      .split(/\n|(?<=\.) /)
      .map((own) => own.trim())
      .filter(Boolean)
      .sort();

  test('the program still runs, and its prompt has the same sentences', async () => {
    let fixCount = 0;
    const writers = fc.constantFrom(...WRITERS.filter(([name]) => hasPython || name !== 'a.py'));
    const property = fc.asyncProperty(
      layouts,
      writers,
      async ({ before, stamp, gap, cue }, [name, write]) => {
        const text = before + stamp + gap + TEXT + cue;
        const workspace = project({ [name]: programOf(name, write(text)) });
        const [fix] = (await workspace.lint(name)).flatMap(({ fixes }) => fixes);
        if (!fix) return;
        fixCount++;
        workspace.apply(fix);
        const output = outputOf(name, workspace.read(name));
        expect(sentencesOf(output)).toEqual(sentencesOf(text.replace('@', '7')));
        expect(output.indexOf(stamp.replace('@', '7'))).toBeGreaterThan(
          output.lastIndexOf('stamped and filed'),
        );
        expect(output.trimEnd().endsWith('Answer:')).toBe(cue.endsWith('Answer:'));
      },
    );
    await fc.assert(property, { seed: 17, numRuns: 120 });
    expect(fixCount).toBeGreaterThan(60);
  });
});
