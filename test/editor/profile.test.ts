import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { claudeFile, put } from '../support/agent-homes';
import { filler } from '../support/claude-session';
import { troubledRun } from '../support/findings';
import { setupRun, withInstructions } from '../support/setup-run';
import { seriousViolations } from './support/accessibility';
import { startEditor } from './support/editor';
import { click, openTab, press, settled } from './support/views';

const RULES = '# Depot\n\n- Never run git push.\n';

let editor;
let profile;
const lens = (text) => editor.page.locator('.codelens-decoration a', { hasText: text });
const cell = (page, name) => page.locator(`.cell[title^="${name}:"]`);
const runs = () => profile.locator('.profile-runs');

beforeAll(async () => {
  editor = await startEditor({
    files: {
      '.claude/skills/weigh/SKILL.md':
        '---\nname: weigh\ndescription: Weighs a parcel.\n---\nUse the scale.\n',
      '.mcp.json': JSON.stringify({ mcpServers: { post: { command: 'post-server' } } }, null, 2),
      '.vscode/settings.json': '{}',
      'CLAUDE.md': RULES,
      'src/routes.ts': 'export const routes = [];\n',
    },
  });
});
afterAll(() => editor?.close());

function putRun(name, daysAgo, work) {
  const cwd = editor.workspace;
  const session = withInstructions(setupRun(name, { cwd, daysAgo }), join(cwd, 'CLAUDE.md'), RULES).tool(
    'Read',
    { file_path: join(cwd, 'src/routes.ts') },
    filler(6000, `route-${name}`),
  );
  put(claudeFile(editor.home, cwd, name), work(session).reply().records);
}

test('with no runs, it says where it looked', async () => {
  await editor.command('Context Profiler: Profile My Runs');
  profile = await settled(await editor.webview('profile'));
  await profile.getByText(join(editor.home, '.claude/projects')).waitFor();
});

test('the picture leads to the runs behind a file, and a run opens at that block', async () => {
  putRun('north', 0, (session) => session.tool('Skill', { skill: 'weigh' }, 'Launching'));
  putRun('south', 2, (session) => session);
  putRun('east', 3, (session) => session.tool('Bash', { command: 'git push' }, 'ok'));
  put(claudeFile(editor.home, editor.workspace, 'torn'), 'no JSON\n');
  await profile.getByRole('button', { name: 'Read new runs' }).click();
  await profile.getByRole('heading', { name: /Last 30 days · 3 runs/ }).waitFor();
  await profile.getByText('1 file could not be read').waitFor();
  expect(await profile.locator('header').innerText()).toContain('went to file reads and search results');
  expect(await cell(profile, 'Retrieved').innerText()).toContain('file reads, searches');
  await click(profile, cell(profile, 'src/routes.ts'));
  await runs().getByText('Retrieved › Read › src/routes.ts').waitFor();
  await editor.screenshot('profile');
  expect(await seriousViolations(profile)).toEqual([]);
  await runs().getByRole('button', { name: 'Sort the parcels of lane south.' }).click();
  const inspector = await editor.inspector();
  await inspector.locator('.detail-side').getByText('Row 3: the route-south left').waitFor();
});

test("the inspector's picture of one run opens a block too", async () => {
  const inspector = await editor.inspector();
  await openTab(inspector, 'Cost');
  await cell(inspector, 'Retrieved').waitFor();
  await editor.screenshot('inspector-cost');
  await click(inspector, inspector.locator('.cell[title*=" small ones:"]').first());
  await cell(inspector, 'label').click();
  await inspector.locator('.detail-side').getByText('- weigh: Weighs a parcel.').waitFor();
});

test("a skill's lens leads to its runs", async () => {
  await editor.open('.claude/skills/weigh/SKILL.md');
  await lens(/^3\sruns\s·\sused\sin\s1\s·.*in\s30\sdays$/).click();
  profile = await settled(await editor.webview('profile'));
  await runs().getByText('The skill weigh').waitFor();
  await runs().locator('.run').nth(2).waitFor();
  const rows = await runs().locator('.run').allInnerTexts();
  expect(rows.filter((row) => row.endsWith('· used'))).toEqual([expect.stringContaining('north')]);
});

test("a rule's lens leads to its breach", async () => {
  await editor.open('CLAUDE.md');
  await lens(/Kept\sin\s2\sruns\s·\sbroken\sin\s1/).waitFor();
  await editor.screenshot('lenses');
  await lens(/Kept\sin/).click();
  profile = await settled(await editor.webview('profile'));
  await runs().locator('.run', { hasText: 'broken 1 time' }).getByRole('button').click();
  const inspector = await editor.inspector();
  await inspector.getByRole('heading', { name: /lane east/ }).waitFor();
  await inspector.getByRole('tabpanel').getByText('Never run git push').first().waitFor();
});

test("a server's entry and a costly file have lenses, and one setting turns them off", async () => {
  await editor.open('.mcp.json');
  await lens(/3\sruns\s·\sused\sin\s0/).waitFor();
  await editor.open('src/routes.ts');
  await lens(/Read\sby\sagents\sin\s3\sruns/).waitFor();
  editor.write('.vscode/settings.json', '{ "contextProfiler.profile.lenses": false }');
  await lens(/Read\sby\sagents/).waitFor({ state: 'detached' });
});

test('the ceiling counts all runs, and the tab comes back after a reload', async () => {
  for (const name of ['a', 'b', 'c']) editor.write(`runs/${name}.jsonl`, troubledRun(name));
  editor.write('.ctxprof.json', '{ "runFolders": ["runs"] }');
  await editor.command('Context Profiler: Profile My Runs');
  profile = await settled(await editor.webview('profile'));
  await press(profile, 'All time');
  await profile.getByRole('heading', { name: /All time · 6 runs/ }).waitFor();
  await editor.reload();
  profile = await settled(await editor.webview('profile'));
  await press(profile, 'Tokens in the window');
  await profile.getByText('Trouble rises from').waitFor();
});

test('the export is a page of its own, without titles or paths', async () => {
  await profile.getByRole('button', { name: 'Export as a page…' }).click();
  await editor.pick('Sizes and kinds only');
  await editor.typePath('profile.html');
  await editor.notice('Exported profile.html').waitFor();
  const file = join(editor.workspace, 'profile.html');
  expect(readFileSync(file, 'utf8')).not.toMatch(/routes\.ts|Sort the parcels|"weigh"/);
  const page = await editor.browser.newPage();
  await page.goto(`file://${file}`);
  await click(page, cell(page, 'Retrieved'));
  await cell(page, 'file 1').waitFor();
});
