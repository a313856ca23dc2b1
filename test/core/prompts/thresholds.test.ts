import { join } from 'node:path';
import { describe } from 'vitest';
import { isUsableGlob } from '../../../src/core/prompts/globs';
import { profilePath } from '../../../src/engine/prompts';
import { planMove } from '../../../src/core/prompts/moves/plan';
import { gapAfter } from '../../../src/core/prompts/moves/text-edits';
import { unitsIn } from '../../../src/core/prompts/moves/units';
import { put } from '../../support/agent-homes';
import { scratch } from '../../support/files';
import { project, prose, skill } from '../../support/prompts';
import { testBothSides, times } from '../../support/sides';

const chain = (count, link) => Object.fromEntries(times(count, link));
const folders = (count) => 'a/'.repeat(count);
const findingsOf = (files, rule) =>
  project(files)
    .lint(Object.keys(files)[0])
    .then((findings) => findings.filter((finding) => finding.rule === rule));

async function sentTo(client, files, model) {
  const { analysis } = await project(files).profile('.', { client, model });
  return analysis.trace.blocks.map(({ text }) => text).join('\n');
}

describe('a client', () => {
  const xs = (text) => /x{2,}/.exec(text)[0].length;
  const lists = (client, root) => async (depth) =>
    (await sentTo(client, { [`${root}/${folders(depth)}weigh/SKILL.md`]: skill('weigh') })).includes('weigh');
  const DESCRIBED = { '.codex/config.toml': '[features]\nomit_skill_descriptions = false' };
  const codexSkill = (name, description, model) =>
    sentTo('codex', { ...DESCRIBED, '.agents/skills/a/SKILL.md': skill(name, description) }, model);
  const manySkills = (root, count) =>
    chain(count, (n) => [`${root}/s${n}/SKILL.md`, skill(`s${n}`, `${'x'.repeat(490)}z`)]);
  const wholeCount = (text) => text.split('xz').length - 1;

  testBothSides([
    ['Codex finds a skill six folders down', lists('codex', '.agents/skills'), [5, true], [6, false]],
    [
      'takes a name of 64 characters',
      async (n) => (await codexSkill('n'.repeat(n))).includes('nnn'),
      [64, true],
      [65, false],
    ],
    [
      'cuts a description at 1,024',
      async (n) => xs(await codexSkill('a', 'x'.repeat(n))),
      [1024, 1024],
      [1025, 1024],
    ],
    [
      'and lists 2,000 tokens of skills where the window is unknown',
      async (n) =>
        wholeCount(await sentTo('codex', { ...DESCRIBED, ...manySkills('.agents/skills', n) }, 'made-up')),
      [14, 14],
      [16, 0],
    ],
    [
      'Claude Code describes a command by 100 characters of its first line',
      async (n) => xs(await sentTo('claude-code', { '.claude/commands/a.md': 'x'.repeat(n) })),
      [100, 100],
      [101, 100],
    ],
    [
      'has its own skills take 6,336 characters of the listing',
      async (n) =>
        wholeCount(await sentTo('claude-code', manySkills('.claude/skills', n), 'claude-sonnet-4-6')),
      [3, 3],
      [4, 3],
    ],
    [
      'and is searched three folders deep for a skill that it does not load',
      async (n) =>
        (
          await project({ [`.claude/skills/${folders(n)}SKILL.md`]: skill('a') }).profile('.', {
            client: 'claude-code',
          })
        ).budget.notLoaded.length,
      [3, 1],
      [4, 0],
    ],
    [
      'rules are found eight folders down',
      async (n) =>
        (await sentTo('claude-code', { [`.claude/rules/${folders(n)}r.md`]: 'Weigh.' })).includes('Weigh.'),
      [8, true],
      [9, false],
    ],
    [
      "and so is what a glob of OpenCode's names",
      async (n) =>
        (
          await sentTo('opencode', {
            'opencode.json': { instructions: ['rules/**/r.md'] },
            [`rules/${folders(n)}r.md`]: 'Weigh.',
          })
        ).includes('Weigh.'),
      [8, true],
      [9, false],
    ],
    [
      "Claude Code's memory lies in a folder whose name is cut at 200 characters",
      async (n) => {
        const root = join(scratch(), 'a'.repeat(200));
        const name = root.replace(/[^a-z\d]/gi, '-');
        const { atHome } = project({
          [`~/.claude/projects/${name.slice(0, n)}-hash/memory/MEMORY.md`]: 'Weigh.',
        });
        put(join(root, '.git/HEAD'), '');
        const { budget } = await atHome(() =>
          profilePath(root, { client: 'claude-code' }, { isTrusted: false }),
        );
        return budget.always.length;
      },
      [200, 1],
      [199, 0],
    ],
    ['a glob has up to 1,000 characters', (n) => isUsableGlob('a'.repeat(n)), [1000, true], [1001, false]],
    ['and five stars in a name', (n) => isUsableGlob('*a'.repeat(n)), [5, true], [6, false]],
    [
      'Copilot describes a skill by its first three lines',
      async (n) =>
        (
          await sentTo('copilot', {
            '.github/skills/a/SKILL.md': `---\nname: a\n---\n${'Count.\n'.repeat(n - 1)}Weigh.`,
          })
        ).includes('Weigh.'),
      [3, true],
      [4, false],
    ],
  ]);
});

describe('a clock is seen', () => {
  const isSeen = async (files) =>
    (await project(files).profile(Object.keys(files)[0])).budget.cacheNote.includes('every request');
  const script = (head, value) => `${head}\nconst prompt = () => \`At \${${value}}.\n${prose(24)}\`;`;
  const CLOCK = 'export const at = () => Date.now();';
  function isSeenAfterCalls(count) {
    const row = `const row = (a) => format(${'same(a),'.repeat(99)});`;
    const head = `const same = (a) => a;${row}const at = (a) => Date.now();`;
    return isSeen({ 'a.ts': script(head, `${'row(x)} ${'.repeat(count / 100)}at(x)`) });
  }

  testBothSides([
    [
      'behind 100 other names',
      (n) =>
        isSeen({
          'a.ts': script(
            `const f0 = () => Date.now();${times(n, (at) => `const f${at + 1} = f${at};`).join('')}`,
            `f${n}()`,
          ),
        }),
      [90, true],
      [110, false],
    ],
    [
      'through four settings files that extend each other',
      (n) =>
        isSeen({
          'a.ts': script("import { at } from '@/b';", 'at()'),
          'lib/b.ts': CLOCK,
          ...chain(n, (at) => [at ? `t${at}.json` : 'tsconfig.json', { extends: `./t${at + 1}.json` }]),
          [`t${n}.json`]: { compilerOptions: { paths: { '@/*': ['lib/*'] } } },
        }),
      [4, true],
      [5, false],
    ],
    [
      'among the last eight values that a variable may have',
      (n) =>
        isSeen({
          'a.ts': `function prompt(a) { let text = \`At \${Date.now()}.\n${prose(24)}\`;${`if (a) text = '${prose(1).repeat(3)}';`.repeat(n - 1)} return text; }`,
        }),
      [8, true],
      [9, false],
    ],
    [
      'in 200 levels of code',
      (n) => isSeen({ 'a.ts': script('', `${'('.repeat(n)}Date.now()${')'.repeat(n)}`) }),
      [190, true],
      [210, false],
    ],
    [
      'in a prompt of 5,000 parts',
      (n) => isSeen({ 'a.ts': script('', `Date.now()}${' a ${x}'.repeat(n / 2)} \${x`) }).catch(() => false),
      [4900, true],
      [5100, false],
    ],
    [
      'unless the first 300 characters of its expression leave only the day',
      (n) => isSeen({ 'a.ts': script('', `new Date()${' '.repeat(n)}.toDateString()`) }),
      [270, false],
      [300, true],
    ],
    ['within 20,000 calls of functions', isSeenAfterCalls, [19_900, true], [20_000, false]],
    [
      'in an include after 50,000 pieces of a template',
      (n) =>
        isSeen({
          'p.jinja': `${prose(24)}${'{# #}'.repeat(n)}{% include 'i.jinja' %}`,
          'i.jinja': 'At {{ now }}.',
        }),
      [49_900, true],
      [50_100, false],
    ],
    [
      'through 16 includes',
      (n) =>
        isSeen({
          'p.jinja': `${prose(24)}{% include 'i1.jinja' %}`,
          ...chain(n, (at) => [
            `i${at + 1}.jinja`,
            at + 1 < n ? `{% include 'i${at + 2}.jinja' %}` : 'At {{ now }}.',
          ]),
        }),
      [16, true],
      [18, false],
    ],
  ]);
});

describe('a rule', () => {
  const staleCount = async (text) =>
    (await findingsOf({ 'CLAUDE.md': text, 'src/a.ts': '' }, 'stale-reference')).length;

  testBothSides([
    [
      'reads 200 characters of the sentence around a path',
      (n) => staleCount(`Create ${'so '.repeat(n / 3)}\`src/gone.ts\`.`),
      [180, 0],
      [210, 1],
    ],
    [
      'tries 1,000 globs of a header',
      async (n) =>
        (
          await project({
            '.claude/rules/r.md': `---\npaths:\n${times(n - 1, (at) => `  - x${at}/*\n`).join('')}  - src/*\n---\nGo.`,
            'src/a.ts': '',
          }).lint()
        ).length,
      [1000, 0],
      [1001, 1],
    ],
    [
      'reads JSON 200 levels deep',
      (n) =>
        project({
          'a.json': `[{"name":"a","description":"Finds.","inputSchema":{"default":${'['.repeat(n - 3)}${']'.repeat(n - 3)}}}]`,
        })
          .profile('a.json')
          .then(
            () => true,
            () => false,
          ),
      [200, true],
      [201, false],
    ],
    [
      'tries the first 20 rules in the middle of a file',
      async (n) => {
        const repeated = 'NEVER round refunds.\n\n';
        const text = `${repeated}${prose(120)}\n\n${repeated.repeat(n - 1)}NEVER stack glass.\n\n${prose(120)}`;
        return (await findingsOf({ 'CLAUDE.md': text }, 'buried-instruction')).length;
      },
      [20, 1],
      [21, 0],
    ],
    [
      'offers to move a value in a file of up to 500,000 characters',
      async (n) => {
        const text = `const prompt = () => \`At \${Date.now()}.\n${prose(24)}\`;\n// `.padEnd(n, 'x');
        return (await findingsOf({ 'a.ts': text }, 'volatile-prefix'))[0].fixes.some(({ title }) =>
          title.startsWith('Move'),
        );
      },
      [500_000, true],
      [500_001, false],
    ],
  ]);
});

describe('a finding', () => {
  const stamped = (text) => findingsOf({ 'p.jinja': text }, 'volatile-prefix');
  /** Text in a sibling block may not be sent with the value, so it does not count as lost. */
  const siblingsAt = async (depth) => {
    const [open, close] = ['{% if a %}', '{% endif %}'];
    const text = `${open.repeat(depth)}At {{ now }}.${close}${open}${prose(200)}${close.repeat(depth)}`;
    return (await stamped(text)).some(({ tokens }) => tokens > 1000);
  };
  const blamedOf = async (count) =>
    (await stamped(`${'On {{ today }}.\n'.repeat(count - 1)}${prose(200)}At {{ now }}.`))[0].line;
  const clashBehind = async (chars) => {
    const lead = 'Note: '.repeat(chars / 6);
    const text = `${lead}always use pnpm.\n\n${lead}never use pnpm.`;
    return (await findingsOf({ 'CLAUDE.md': text }, 'conflicting-instructions')).length;
  };
  const buriedBehind = async (lines) =>
    (
      await findingsOf(
        { 'CLAUDE.md': `${prose(lines)}\n\nNEVER stack glass.\n\n${prose(120)}` },
        'buried-instruction',
      )
    ).length;
  const severityOf = async (count) => {
    const tools = times(count, (n) => ({ name: `t${n}`, description: `Weighs ${n}.`, input_schema: {} }));
    return (await findingsOf({ 'tools.json': tools }, 'too-many-tools'))[0].severity;
  };

  testBothSides([
    ["keeps a template's blocks apart 32 deep", siblingsAt, [32, false], [33, true]],
    ['blames one of the last 20 changing values', blamedOf, [20, 1], [21, 2]],
    ["takes an order from a sentence's first 40 characters", clashBehind, [30, 1], [42, 0]],
    ['calls a rule buried from half a short window on', buriedBehind, [60, 0], [100, 1]],
    ['warns of more than 100 tools', severityOf, [100, 'info'], [101, 'warning']],
  ]);
});

describe('a move', () => {
  const isPlannedIn = (depth) => {
    const text = `${'<a>\n'.repeat(depth)}It is noon.\n\n${prose(24)}\n${'</a>\n'.repeat(depth)}`;
    return planMove(text, { offset: text.indexOf('noon') }) !== undefined;
  };
  const levelOf = (title) => {
    const text = `Count.\n\n${title}\n\nWeigh.`;
    return unitsIn(text, { start: 0, end: text.length }, [], false)[1].level;
  };
  const gapOf = (chars) => gapAfter({ document: { text: ' '.repeat(chars) }, end: chars }, 0).length;
  const isOfferedBefore = async (count) => {
    const items = ['`At ${Date.now()}.`', `\`${prose(60)}\``, ...times(count, () => "'Answer:'")];
    const [{ fixes }] = await findingsOf(
      { 'a.ts': `const prompt = () => [${items.join(', ')}].join('\\n\\n');` },
      'volatile-prefix',
    );
    return fixes.some(({ title }) => title.startsWith('Move'));
  };

  testBothSides([
    ['is planned 16 elements deep', isPlannedIn, [16, true], [17, false]],
    [
      'ranks a line in bold below any heading',
      (title) => levelOf(title) > 6,
      ['###### Vans', false],
      ['**Vans**', true],
    ],
    ['takes up to 200 characters of white space along', gapOf, [200, 200], [201, 200]],
    ['stays ahead of up to four closing strings', isOfferedBefore, [4, true], [5, false]],
  ]);
});
