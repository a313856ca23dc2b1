// Made-up prompt files, and workspaces that hold a few among many others.
import { join } from 'node:path';
import { put } from '../../test/support/agent-homes';

const FILE_CHARS = 100_000;

function repeated(part) {
  let text = '';
  for (let n = 0; text.length < FILE_CHARS; n++) text += part(n);
  return text;
}

const section = (n) =>
  `## Depot ${n}\n\nThe **crates** of aisle ${n} are weighed by \`scale_${n}\` and filed under [stock](stock.md).\n\n` +
  `- Always run the tally of shelf ${n}.\n- NEVER stack crate ${n} on glass.\n\n\`\`\`sh\n./tally ${n}\n\`\`\`\n\n`;
const tool = (n) => ({
  name: `weigh_${n}`,
  description: `Weighs one crate of aisle ${n}, and files the result under its shelf.`,
  inputSchema: { type: 'object', properties: { crate: { type: 'string', description: 'Its label.' } } },
});
export const FILES = {
  'AGENTS.md': repeated(section),
  'prompts/depot.jinja': repeated((n) => `${section(n)}{% if a %}{{ shelf_${n} }}{% endif %}\n`),
  'prompt.ts': repeated(
    (n) =>
      `export function prompt${n}(shelf: Shelf): string {\n  const size = shelf.crates.length + ${n};\n  return \`\${size} ${section(n).replaceAll('`', '')}\`;\n}\n`,
  ),
  'prompt.py': repeated(
    (n) =>
      `def prompt_${n}(shelf):\n    size = len(shelf.crates) + ${n}\n    return f"""{size} ${section(n)}"""\n\n`,
  ),
  'tools.json': `[${repeated((n) => `${JSON.stringify(tool(n), null, 2)},`).slice(0, -1)}]`,
};

const FIVE = [0, 1, 2, 3, 4];
/** What `importer.ts` and `CLAUDE.local.md` import. */
export const IMPORTED = Object.fromEntries(
  FIVE.flatMap((n) => [
    [`texts/rules${n}.ts`, `export const RULES${n} = ${JSON.stringify(section(n).repeat(100))};\n`],
    [`texts/rules${n}.md`, section(n).repeat(100)],
  ]),
);
export const IMPORTERS = {
  'importer.ts':
    FIVE.map((n) => `import { RULES${n} } from './texts/rules${n}';\n`).join('') +
    `export const systemPrompt = () => ${FIVE.map((n) => `RULES${n}`).join(' + ')};\n${FILES['prompt.ts']}`,
  'CLAUDE.local.md': FIVE.map((n) => `@texts/rules${n}.md\n`).join('') + FILES['AGENTS.md'],
};

/** Ten files to a folder, and an instruction file for every thousand. */
export function workspace(root, fileCount) {
  put(join(root, '.gitignore'), 'out/\n*.log\n');
  put(join(root, 'CLAUDE.md'), '@AGENTS.md');
  put(join(root, 'AGENTS.md'), FILES['AGENTS.md'].slice(0, 20_000));
  for (let n = 0; n < fileCount; n++) {
    const part = join(root, `part${Math.floor(n / 1000)}`);
    put(
      n % 1000 ? join(part, `unit${Math.floor(n / 10)}`, `${n}.ts`) : join(part, 'AGENTS.md'),
      n % 1000 ? '' : section(n),
    );
  }
}
