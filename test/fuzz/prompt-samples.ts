import { prose, skill } from '../support/prompts';

const tool = (name) => ({
  name,
  description: 'Finds one order by its number.',
  inputSchema: {
    type: 'object',
    properties: { id: { type: 'string' }, kind: { $ref: '#/$defs/kind' } },
    $defs: { kind: { enum: ['open', 'paid'] }, spare: { type: 'null' } },
  },
});

/** A made-up project with a file for every parser and every client. */
export const PROMPT_SAMPLES = {
  'CLAUDE.md': `# Rules\n\nAlways use tabs. See @docs/a.md and @gone.md.\n<!-- note -->\n\n## More\n\n- Never use tabs.\n${prose(8)}\n\`\`\`sh\n@x\n\`\`\`\n`,
  'docs/a.md': 'Use pnpm instead of npm. @../CLAUDE.md\n',
  'AGENTS.md': `Use npm.\n@docs/a.md\n${prose(4)}\n`,
  'GEMINI.md': 'See @docs/a.md.\n',
  '.claude/rules/a.md': '---\npaths:\n  - "src/**/*.{ts,py}"\n---\nNever log a key.\n',
  '.claude/skills/sort/SKILL.md': skill('sort'),
  '.claude/agents/a.md': '---\nname: a\ndescription: |\n  Sorts.\ntools: Read\n---\nSort.\n',
  '.claude/settings.json': {
    model: 'claude-sonnet-4-6',
    claudeMdExcludes: ['**/b.md'],
    env: { ENABLE_TOOL_SEARCH: 'true' },
  },
  '.cursor/rules/a.mdc': '---\ndescription: Style\nglobs: *.ts, src/**\nalwaysApply: false\n---\nBe brief.\n',
  '.github/instructions/a.instructions.md': '---\napplyTo: "**/*.ts"\n---\nBe kind.\n',
  '.gemini/settings.json': {
    context: { fileName: ['GEMINI.md', 'AGENTS.md'] },
    mcpServers: { a: { httpUrl: 'https://example.com' } },
  },
  '.mcp.json': { mcpServers: { depot: { command: 'depot', args: ['${HOME}'], env: { A: 'b' } } } },
  '.codex/config.toml':
    'model = "gpt-5"\nproject_doc_max_bytes = 200\nproject_doc_fallback_filenames = ["a.md"]\n[mcp_servers.depot]\ncommand = "depot"\n',
  '.ctxprof.json': {
    promptModel: 'claude-sonnet-4-6',
    prompts: ['prompts/*'],
    models: { house: { input: 1, output: 4 } },
    rules: { 'vague-tool': 'error' },
    budget: { startupTokens: 100 },
  },
  '.gitignore': 'build/\n!build/keep\n',
  'prompts/a.jinja': `{# why #}Now: {{ now }}\n{% if user %}{% include "b.hbs" %}{% else %}{question}{% endif %}\n${prose(12)}\n{% for d in documents %}{{ d }}{% endfor %}\n`,
  'prompts/b.hbs': '{{!-- why --}}{{#each docs}}{{this}}{{/each}} {{> c}}\n',
  'prompts/c.prompty': `---\nmodel:\n  id: gpt-4.1\n---\nsystem:\n${prose(3)}\nuser:\n{{question}}\n`,
  'prompts/d.prompt.yml': `model: gpt-4.1\nmessages:\n  - role: system\n    content: |\n      Today is {{date}}. Be brief.\n  - role: user\n    content: "{{query}}"\n`,
  'src/a.ts': `const rules = \`${prose(12)}\`;\nconst stamp = () => new Date().toISOString();\nexport const systemPrompt = \`At \${stamp()}: \` + rules + [...names].join('\\n');\nclient.messages.create({ model: 'claude-sonnet-4-6', system: systemPrompt });\n`,
  'src/a.py': `RULES = """${prose(12)}"""\ndef system_prompt(self, name):\n    prompt = f"At {datetime.now():%H} " + RULES\n    prompt += "{a} %s".format(a=set(name))\n    return prompt\n`,
  'tools.json': { tools: [tool('find_order'), tool('get_order')] },
  'request.json': {
    model: 'claude-sonnet-4-6',
    system: `At 2026-03-01T10:00:00Z. ${prose(12)}`,
    tools: [tool('a')],
    messages: [{ role: 'user', content: [{ type: 'text', text: 'Go.' }] }],
  },
};

export const textOf = (content) => (typeof content === 'string' ? content : JSON.stringify(content, null, 2));
